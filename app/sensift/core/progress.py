"""The progress callback of long-running operations."""

from collections.abc import Callable

# Called with a stage description and the completed fraction, from 0 to 1. It raises to cancel the operation.
ProgressCallback = Callable[[str, float], None]


def ignore_progress(stage: str, share: float) -> None:
    """The default callback, which does nothing."""
