"""Copying the senses of a headword from its entry in another corpus."""

from sensift.corpus.languages import match_language_tags
from sensift.errors import ConflictError, InputError, NotFoundError
from sensift.review.actions import PendingAction, record_action
from sensift.review.annotations import load_annotations
from sensift.review.entry import Entry, open_entry
from sensift.review.outline import MAX_SENSES, Sense, serialize_sense_fields
from sensift.review.senses import make_new_sense_changes
from sensift.store.corpora import StoredCorpus, list_corpora


def _open_counterpart(entry: Entry, corpus: StoredCorpus) -> Entry:
    """Return the entry of the same headword in `corpus`, whose language tag may have another region."""
    language = next(iter(match_language_tags(entry.name.language, corpus.sources)), entry.name.language)
    return open_entry(corpus, language, entry.headword)


def _make_copy_key(sense: Sense) -> str:
    """Keep the key, and with it the exported ids, but with the prefix of the user's own senses."""
    return f"s{sense.key[1:]}"


def _find_copy_key(entry: Entry, original: Sense) -> str:
    """Return the key of the sense of `entry` that has the key or the texts of `original`, or ""."""
    for sense in entry.senses:
        if sense.key[1:] == original.key[1:] or (sense.name, sense.gloss) == (original.name, original.gloss):
            return sense.key
    return ""


def list_corpora_with_senses(entry: Entry) -> list[str]:
    """Return the names of the other corpora in which the headword has senses that `entry` lacks."""
    return [
        corpus.name
        for corpus in list_corpora(entry.corpus.store)
        if corpus.name != entry.corpus.name
        and any(not _find_copy_key(entry, sense) for sense in _open_counterpart(entry, corpus).senses)
    ]


def _list_picked_examples(entry: Entry) -> dict[str, list[str]]:
    """Return the sentences that the user picked as examples, by sense key."""
    examples: dict[str, list[str]] = {}
    for annotation in load_annotations(entry, sorted(entry.flags.get("example", ()))):
        if sense := annotation.verdict.sense:
            examples.setdefault(sense.key, []).append(annotation.verdict.example or annotation.text)
    return examples


def copy_senses(entry: Entry, source_corpus: StoredCorpus, author: str | None = None) -> Entry:
    """Add the senses that the headword has in `source_corpus` and lacks in `entry`, in one action.

    A sense keeps its texts, chosen equivalents and picked examples, which seed the suggestions. Verdicts are
    not copied.
    """
    if source_corpus.name == entry.corpus.name:
        raise InputError(f"Choose another corpus than {source_corpus.name} to copy the senses from.")
    source = _open_counterpart(entry, source_corpus)
    if not source.senses:
        raise NotFoundError(f"{entry.headword} has no senses in {source_corpus.name}.")
    picked_examples = _list_picked_examples(source)

    def build_action(entry: Entry) -> PendingAction:
        new_keys = {"": ""}
        changes = []
        sense_count = 0
        for sense in source.senses:
            existing_key = _find_copy_key(entry, sense)
            new_keys[sense.key] = existing_key or _make_copy_key(sense)
            if existing_key:
                continue
            fields = serialize_sense_fields(sense) | {
                "parent": new_keys[sense.parent],
                "examples": list(dict.fromkeys([*sense.examples, *picked_examples.get(sense.key, ())])),
            }
            for language, texts in source.get_chosen_equivalents(sense.key).items():
                fields[f"equivalents:{language}"] = texts
            changes += make_new_sense_changes(entry, fields, new_keys[sense.key])[1]
            sense_count += 1
        if not changes:
            raise ConflictError(f"{entry.headword} has all its senses of {source_corpus.name} already.")
        if len(entry.senses) + sense_count > MAX_SENSES:
            raise InputError(f"An entry has at most {MAX_SENSES} senses, and these are {sense_count} more.")
        return PendingAction(f"Copied the senses from {source_corpus.name}", changes)

    return record_action(entry, author, build_action)
