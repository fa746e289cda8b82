"""The practice page: an update by hand, marked step by step."""
