"""The schema of corpora and of the review log. It must equal the result of `migrations/`."""

from sqlalchemy import (
    JSON,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()


def _make_version_id_column() -> Column[int]:
    return Column("version_id", ForeignKey("versions.id"), primary_key=True)


# One import of a corpus. It is hidden until `corpora` references it, and immutable afterwards.
versions = Table(
    "versions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("stamp", Text, nullable=False),  # a random id, for cache keys and anchor keys
    Column("state", Text, nullable=False),  # writing, live or discarded
    Column("touched", Double, nullable=False),  # seconds since 1970
    Column("rows", Integer, nullable=False),
    Column("sources", JSON, nullable=False),  # the headword languages
    Column("languages", JSON, nullable=False),  # the number of non-empty rows, by language tag
    Column("pairs", JSON, nullable=False),  # the aligned language pairs
    Column("report", JSON, nullable=False),
    sqlite_autoincrement=True,
)

corpora = Table(
    "corpora",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version_id", ForeignKey("versions.id"), nullable=False),
)

rows = Table(
    "rows",
    metadata,
    _make_version_id_column(),
    Column("number", Integer, primary_key=True),
    Column("arrays", LargeBinary, nullable=False),  # tokens and links: see serialization.py
    Column("reference", Text, nullable=False),
    Column("texts", Text, nullable=False),  # a line for each language
)

# The rows in which each word type of a headword language occurs.
postings = Table(
    "postings",
    metadata,
    _make_version_id_column(),
    Column("language", Text, primary_key=True),
    Column("word", Integer, primary_key=True),
    Column("rows", LargeBinary, nullable=False),
)

# Data for a whole version: vocabularies, lexicons, origins, fingerprints.
packs = Table(
    "packs",
    metadata,
    _make_version_id_column(),
    Column("key", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# Recomputable results: analyses, word classes, reading lists.
results = Table(
    "results",
    metadata,
    _make_version_id_column(),
    Column("key", Text, primary_key=True),
    Column("made", Double),  # the oldest are evicted first; null if permanent
    Column("size", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

# An entry references its corpus by name, so that it is independent of the corpus's versions.
entries = Table(
    "entries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("corpus", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("headword", Text, nullable=False),
    Column("revision", Text, nullable=False),  # random, and new after each action
    UniqueConstraint("corpus", "language", "headword"),
)

# A use at the time of its first verdict, with the data that locates it in another version.
anchors = Table(
    "anchors",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("use", JSON, nullable=False),
)

# The position of an anchor in a version. `row` is null if the anchor has no unambiguous match.
placements = Table(
    "placements",
    metadata,
    _make_version_id_column(),
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("row", Integer),
    Column("token", Integer),
)

# Append-only. An undo is also an action.
actions = Table(
    "actions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("entry_id", ForeignKey("entries.id"), nullable=False, index=True),
    Column("key", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("time", Text, nullable=False),  # ISO 8601, UTC
    Column("summary", Text, nullable=False),
    Column("undoes", Text, nullable=False),
    Column("changes", JSON, nullable=False),
)

# The dictionary file attached to a corpus name. Like an entry, it is independent of the corpus's versions.
dictionaries = Table(
    "dictionaries",
    metadata,
    Column("corpus", Text, primary_key=True),
    Column("file_name", Text, nullable=False),
    Column("digest", Text, nullable=False),  # SHA-256 of the uncompressed content
    Column("content", LargeBinary, nullable=False),  # compressed with zlib
)

# The user's decisions on the findings of a dictionary audit.
audit_decisions = Table(
    "audit_decisions",
    metadata,
    Column("corpus", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("decision", JSON, nullable=False),
)
