"""The schema of jobs and accounts. Times are seconds since 1970."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Table, Text

from sensift.store.tables import metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("holds", Text, unique=True),  # `key` while the job is active, so that no two share it
    Column("key", Text, nullable=False, index=True),
    Column("function", Text, nullable=False),  # a job name: see `jobs.registry`
    Column("title", Text, nullable=False),
    Column("link", Text, nullable=False),  # the path of the page that shows the result
    Column("author", Text, nullable=False),
    Column("state", Text, nullable=False),  # queued, running, done, failed or cancelled
    Column("stage", Text, nullable=False),
    Column("error", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("arguments", JSON, nullable=False),
    Column("result", JSON),
    Column("share", Double, nullable=False),
    Column("created", Double, nullable=False),
    Column("touched", Double, nullable=False),
    Column("process", Integer, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("background", Boolean, nullable=False),
    Column("cancelling", Boolean, nullable=False),
)

users = Table(
    "users",
    metadata,
    Column("key", Text, primary_key=True),  # the name, case-folded
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("password", Text, nullable=False),  # an Argon2 hash
)

# Sessions and API tokens. Only a digest of the secret is stored.
credentials = Table(
    "credentials",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("user_key", ForeignKey("users.key", ondelete="CASCADE"), nullable=False),
    Column("kind", Text, nullable=False),  # session or token
    Column("label", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("expires", Double),
)
