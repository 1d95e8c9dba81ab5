"""User-facing errors. Each message says what happened, where, and what to do."""


class SensiftError(Exception):
    """Shown as one message, never as a traceback. Only the command line appends `cli_hint` to it."""

    def __init__(self, message: str, cli_hint: str = "") -> None:
        super().__init__(message)
        self._cli_hint = cli_hint

    def format_for_cli(self) -> str:
        return f"{self} {self._cli_hint}".rstrip()


class InputError(SensiftError):
    """A file, a query or a setting cannot be used as given."""


class NotFoundError(SensiftError):
    """No such corpus, word, use or sense."""


class ConflictError(SensiftError):
    """The operation would overwrite or delete existing data."""


class AccessError(SensiftError):
    """The caller is not authorised for the operation."""


class StoreError(SensiftError):
    """The database cannot be reached, read or written."""
