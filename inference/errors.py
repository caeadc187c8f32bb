"""Errors whose message is fit for a user to read."""


class MemebotError(Exception):
    """The message says what went wrong, in words for the person who asked."""


class BadInput(MemebotError):
    """A picture, text or file that is unreadable or past a limit."""


class Refused(MemebotError):
    """The ethics filter said no. The message gives the kind of reason and never the text."""


class Unavailable(MemebotError):
    """A model, font or library is missing. The message tells the operator how to get it."""
