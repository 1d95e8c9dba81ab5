"""Jobs, and the accounts of a team."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def make_columns(column_type: type, *names: str, nullable: bool = False) -> list[sa.Column]:
    return [sa.Column(name, column_type, nullable=nullable) for name in names]


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("holds", sa.Text, unique=True),
        sa.Column("key", sa.Text, nullable=False, index=True),
        *make_columns(sa.Text, "function", "title", "link", "author", "state", "stage", "error", "host"),
        *make_columns(sa.JSON, "arguments"),
        *make_columns(sa.JSON, "result", nullable=True),
        *make_columns(sa.Double, "share", "created", "touched"),
        *make_columns(sa.Integer, "process", "attempts"),
        *make_columns(sa.Boolean, "background", "cancelling"),
    )
    op.create_table(
        "users",
        sa.Column("key", sa.Text, primary_key=True),
        *make_columns(sa.Text, "name", "role", "password"),
    )
    op.create_table(
        "credentials",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("user_key", sa.Text, sa.ForeignKey("users.key", ondelete="CASCADE"), nullable=False),
        *make_columns(sa.Text, "kind", "label"),
        *make_columns(sa.Double, "created"),
        *make_columns(sa.Double, "expires", nullable=True),
    )
