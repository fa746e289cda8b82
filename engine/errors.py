"""The one error that users are meant to read."""


class InputError(ValueError):
    """Something a person supplied cannot be used. The message names the place and the cause."""
