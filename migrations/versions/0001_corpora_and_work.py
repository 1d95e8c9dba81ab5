"""Corpora and the review log."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def make_required_columns(column_type: type, *names: str) -> list[sa.Column]:
    return [sa.Column(name, column_type, nullable=False) for name in names]


def make_key_column(column_type: type, name: str, *references: str) -> sa.Column:
    return sa.Column(name, column_type, *map(sa.ForeignKey, references), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "versions",
        make_key_column(sa.Integer, "id"),
        *make_required_columns(sa.Text, "stamp", "state"),
        *make_required_columns(sa.Double, "touched"),
        *make_required_columns(sa.Integer, "rows"),
        *make_required_columns(sa.JSON, "sources", "languages", "pairs", "report"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "corpora",
        make_key_column(sa.Text, "name"),
        sa.Column("version_id", sa.Integer, sa.ForeignKey("versions.id"), nullable=False),
    )
    op.create_table(
        "entries",
        make_key_column(sa.Integer, "id"),
        *make_required_columns(sa.Text, "corpus", "language", "headword", "revision"),
        sa.UniqueConstraint("corpus", "language", "headword"),
    )
    op.create_table(
        "anchors",
        make_key_column(sa.Integer, "entry_id", "entries.id"),
        make_key_column(sa.Text, "key"),
        *make_required_columns(sa.JSON, "use"),
    )
    op.create_table(
        "actions",
        make_key_column(sa.Integer, "id"),
        sa.Column("entry_id", sa.Integer, sa.ForeignKey("entries.id"), nullable=False, index=True),
        *make_required_columns(sa.Text, "key", "author", "time", "summary", "undoes"),
        *make_required_columns(sa.JSON, "changes"),
    )
    version_tables = {
        "rows": [
            make_key_column(sa.Integer, "number"),
            *make_required_columns(sa.LargeBinary, "arrays"),
            *make_required_columns(sa.Text, "reference", "texts"),
        ],
        "postings": [
            make_key_column(sa.Text, "language"),
            make_key_column(sa.Integer, "word"),
            *make_required_columns(sa.LargeBinary, "rows"),
        ],
        "packs": [make_key_column(sa.Text, "key"), *make_required_columns(sa.LargeBinary, "data")],
        "results": [
            make_key_column(sa.Text, "key"),
            sa.Column("made", sa.Double),
            *make_required_columns(sa.Integer, "size"),
            *make_required_columns(sa.LargeBinary, "data"),
        ],
        "placements": [
            make_key_column(sa.Integer, "entry_id", "entries.id"),
            make_key_column(sa.Text, "key"),
            sa.Column("row", sa.Integer),
            sa.Column("token", sa.Integer),
        ],
    }
    for name, columns in version_tables.items():
        op.create_table(name, make_key_column(sa.Integer, "version_id", "versions.id"), *columns)
