"""The error that users see as a message rather than a traceback."""


class InputError(Exception):
    """A mistake in a user's files or options. The message gives the place, cause and way out."""
