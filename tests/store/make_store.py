"""Add a store in the current format to `stores/`, which every later version must open.

Run `python -m store.make_store` in `tests/` when the format changes, and never replace a released one.
"""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

import tiny_corpus

from sensift.accounts.users import add_user
from sensift.corpus.rows import Origin
from sensift.review import actions, entry_settings, senses, verdicts
from sensift.review.entry import open_entry
from sensift.review.verdicts import VerdictTarget
from sensift.store.corpora import open_corpus
from sensift.store.database import open_store
from sensift.store.dictionaries import save_audit_decision, save_dictionary_file
from sensift.store.migrate import list_schema_revisions
from sensift.store.versions import publish_corpus

STORES_DIRECTORY = Path(__file__).parent / "stores"
ORIGINS = [Origin(f"sitting:{row}", "sitting", "2001-05-03") for row in range(10)]
DICTIONARY_CONTENT = "headword,English\npayer,pay; settle\ndébat,debate\n".encode()


def populate_store(store):
    add_user(store, "Zoé", "only for this test")
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(origins=ORIGINS), ["fr"])
    corpus = open_corpus(store, "tiny")
    entry = senses.add_senses(open_entry(corpus, "fr", "payer"), [{"name": "pay"}, {"name": "charge"}], "Zoé")
    entry = verdicts.assign_sense(
        entry, VerdictTarget([(0, [1]), (1, [1]), (3, [2])], "cluster"), "1", author="Zoé"
    )
    entry = verdicts.assign_sense(entry, VerdictTarget([(3, [2])]), "2", author="Bo")
    entry = verdicts.flag(entry, VerdictTarget([(7, [2])]), "novel", note="se payer de mots", author="Zoé")
    entry = actions.undo_action(verdicts.flag(entry, VerdictTarget([(0, [1])]), "rare", author="Bo"), "Bo")
    entry_settings.set_assignee(entry_settings.set_status(entry, "in review", "Zoé"), "Zoé", "Zoé")
    verdicts.flag(open_entry(corpus, "fr", "débat"), VerdictTarget([(6, [1])]), "rare", author="Bo")
    save_dictionary_file(store, "tiny", "words.csv", DICTIONARY_CONTENT)
    save_audit_decision(store, "tiny", "finding", {"status": "dismissed"})


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        populate_store(store := open_store(f"sqlite:///{directory}/store.db"))
        store.close()
        STORES_DIRECTORY.mkdir(exist_ok=True)
        compressed = gzip.compress(Path(directory, "store.db").read_bytes(), mtime=0)
        (STORES_DIRECTORY / f"format-{list_schema_revisions()[-1]}.db.gz").write_bytes(compressed)
