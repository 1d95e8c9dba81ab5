"""Finding the entries whose forms the user has changed, without loading every entry."""

from sqlalchemy import Text, cast, select

from sensift.store.corpora import StoredCorpus
from sensift.store.tables import actions, entries


def list_headwords_with_form_changes(corpus: StoredCorpus, language: str) -> list[str]:
    """Return a sorted superset of the headwords that have form overrides."""
    query = (
        select(entries.c.headword)
        .filter_by(corpus=corpus.name, language=language)
        .join(actions)
        .where(cast(actions.c.changes, Text).contains('"form:'))
    )
    with corpus.store.open_connection() as connection:
        return sorted(set(connection.scalars(query)))
