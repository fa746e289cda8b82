"""The surfaces page: descents on the true error of a network."""
