"""Faults that a user can mend. Each message is one line that names the cause."""


class SubtextError(Exception):
    """Shown to the user as it is, without a traceback."""


class InputError(SubtextError):
    """The text, file or setting cannot be used."""


class ModelError(SubtextError):
    """A model cannot be fetched, loaded or reached."""
