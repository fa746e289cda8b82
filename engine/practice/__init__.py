"""Doing an update by hand: exercises, and what went wrong in an answer."""
