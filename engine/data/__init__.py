"""Data to train on: built-in sets, people's own tables, and their split into train and test."""
