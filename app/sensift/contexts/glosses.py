"""Dictionary definitions from a wordnet, through `wn`."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from sensift.contexts.passages import TokenisedPassages
from sensift.errors import InputError


def load_gloss_passages(lexicon: str, words: Sequence[str]) -> TokenisedPassages:
    """Return one passage per word, joining the glosses of all its senses in `lexicon`."""
    get_glosses = _open_lexicon(lexicon)
    return TokenisedPassages.from_texts(" ".join(get_glosses(word)) for word in words)


@lru_cache(maxsize=1)
def _open_lexicon(lexicon: str) -> Callable[[str], list[str]]:
    import wn  # imported lazily to keep start-up fast

    try:
        if Path(lexicon).is_file():
            return _read_lmf_glosses(Path(lexicon)).__getitem__
        wordnet = wn.Wordnet(lexicon, expand="")
    except wn.Error as error:
        installed = ", ".join(installed_lexicon.specifier() for installed_lexicon in wn.lexicons()) or "none"
        raise InputError(
            f"The wordnet {lexicon} cannot be read: {error}. Name a WN-LMF file or an installed lexicon "
            f"({installed}). `python -m wn download oewn:2024` installs the Open English WordNet."
        ) from error
    return lru_cache(None)(lambda word: [synset.definition() or "" for synset in wordnet.synsets(word)])


def _read_lmf_glosses(path: Path) -> dict[str, list[str]]:
    """Return the glosses by form from a WN-LMF file, without adding it to the user's wn database."""
    from wn import lmf, project

    glosses: dict[str, list[str]] = defaultdict(list)
    for package in project.iterpackages(path):
        for lexicon in lmf.load(package.resource_file(), progress_handler=None)["lexicons"]:
            definitions = {
                synset["id"]: synset.get("definitions", []) for synset in lexicon.get("synsets", [])
            }
            for entry in lexicon.get("entries", []):
                sense_definitions = [
                    definitions.get(str(sense.get("synset")), []) for sense in entry.get("senses", [])
                ]
                for form in filter(None, [entry.get("lemma"), *entry.get("forms", [])]):
                    glosses[str(form.get("writtenForm")).lower()] += [
                        texts[0]["text"] for texts in sense_definitions if texts
                    ]
    return glosses
