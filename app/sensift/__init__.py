"""Sensift sorts the uses of a word by how translators rendered them.

The names in `__all__` are imported on first access, so that `sensift --help` loads neither NumPy nor numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "Options",
    "Recipe",
    "SensiftError",
    "add_languages",
    "add_source",
    "analyse_word",
    "discriminate",
    "discriminate_by",
    "flag",
    "import_corpus",
    "open_corpus",
    "open_store",
    "read_lines",
    "read_uses",
]

_MODULE_BY_NAME = {
    "Options": "sensift.words.options",
    "Recipe": "sensift.contexts.recipe",
    "SensiftError": "sensift.errors",
    "add_languages": "sensift.importing.imports",
    "add_source": "sensift.importing.imports",
    "analyse_word": "sensift.words.analysis",
    "discriminate": "sensift.contexts.discrimination",
    "discriminate_by": "sensift.contexts.discrimination",
    "flag": "sensift.review.verdicts",
    "import_corpus": "sensift.importing.imports",
    "open_corpus": "sensift.store.corpora",
    "open_store": "sensift.store.database",
    "read_lines": "sensift.words.lines",
    "read_uses": "sensift.contexts.samples",
}

if TYPE_CHECKING:
    from sensift.contexts.discrimination import discriminate, discriminate_by
    from sensift.contexts.recipe import Recipe
    from sensift.contexts.samples import read_uses
    from sensift.errors import SensiftError
    from sensift.importing.imports import add_languages, add_source, import_corpus
    from sensift.review.verdicts import flag
    from sensift.store.corpora import open_corpus
    from sensift.store.database import open_store
    from sensift.words.analysis import analyse_word
    from sensift.words.lines import read_lines
    from sensift.words.options import Options
else:
    # Hidden from type checkers, which would otherwise accept any attribute of this module.
    def __getattr__(name: str) -> object:
        if name not in _MODULE_BY_NAME:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULE_BY_NAME[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
