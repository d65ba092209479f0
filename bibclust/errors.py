"""Errors that a user can act on."""


class BibclustError(Exception):
    """A problem whose message names the file, the place and the remedy."""


class InputError(BibclustError):
    """An input file, option or query cannot be used as it is."""


class LimitError(InputError):
    """An input, or the work it asks for, is past a stated limit."""


class ProjectError(BibclustError):
    """A project cannot be opened or written."""
