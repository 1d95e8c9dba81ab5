"""Users, and their sessions and tokens."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, or_, select, text, update

from sensift.errors import ConflictError, NotFoundError
from sensift.store.database import Store
from sensift.store.server_tables import credentials, users


class User(NamedTuple):
    name: str
    role: str


class Credential(NamedTuple):
    id: str
    kind: str  # session or token
    label: str
    created: float
    expires: float | None


def has_accounts(store: Store) -> bool:
    with store.open_connection() as connection:
        return connection.scalar(select(users.c.key).limit(1)) is not None


def list_users(store: Store) -> list[User]:
    with store.open_connection() as connection:
        return [User(*row) for row in connection.execute(select(*users.c["name", "role"]).order_by("key"))]


def get_user(store: Store, key: str) -> User:
    with store.open_connection() as connection:
        return _read_user(connection, key)


def find_user_with_hash(store: Store, key: str) -> tuple[User, str] | None:
    with store.open_connection() as connection:
        row = connection.execute(select(users).filter_by(key=key)).first()
    return (User(row.name, row.role), row.password) if row else None


@contextmanager
def _begin_user_change(store: Store) -> Iterator[Connection]:
    """Begin a transaction that rolls back if it would leave users but no administrator."""
    with store.begin_write() as connection:
        if not store.is_sqlite:
            connection.execute(text("LOCK TABLE users IN SHARE ROW EXCLUSIVE MODE"))
        yield connection
        roles = set(connection.scalars(select(users.c.role)))
        if roles and "administrator" not in roles:
            raise ConflictError("The team needs an administrator. Give someone that role first.")


def insert_user(store: Store, key: str, user: User, password_hash: str) -> None:
    with _begin_user_change(store) as connection:
        if existing_name := connection.scalar(select(users.c.name).filter_by(key=key)):
            raise ConflictError(f"There is already a user named {existing_name}.")
        connection.execute(
            insert(users).values(key=key, password=password_hash, name=user.name, role=user.role)
        )


def update_user(store: Store, key: str, expected_role: str | None, **values: str) -> None:
    """Set the columns in `values`. A new `password` deletes the user's sessions."""
    with _begin_user_change(store) as connection:
        user = _read_user(connection, key)
        if expected_role not in (None, user.role):
            raise ConflictError(
                f"The role of {user.name} was changed to {user.role} in the meantime. Nothing was saved."
            )
        connection.execute(update(users).filter_by(key=key).values(key=key, **values))
        if "password" in values:
            connection.execute(delete(credentials).filter_by(user_key=key, kind="session"))


def delete_user(store: Store, key: str) -> None:
    with _begin_user_change(store) as connection:
        _read_user(connection, key)
        connection.execute(delete(users).filter_by(key=key))


def _read_user(connection: Connection, key: str) -> User:
    if (row := connection.execute(select(*users.c["name", "role"]).filter_by(key=key)).first()) is None:
        raise NotFoundError(f"There is no user named {key}.", cli_hint="`sensift users list` shows them all.")
    return User(*row)


def _build_unexpired_clause() -> ColumnElement[bool]:
    return or_(credentials.c.expires.is_(None), credentials.c.expires > time.time())


def insert_credential(store: Store, key: str, digest: str, credential: Credential) -> None:
    with store.begin_write() as connection:
        _read_user(connection, key)
        connection.execute(delete(credentials).where(~_build_unexpired_clause()))
        statement = store.build_insert(credentials).values(
            user_key=key,
            digest=digest,
            id=credential.id,
            kind=credential.kind,
            label=credential.label,
            created=credential.created,
            expires=credential.expires,
        )
        if connection.scalar(statement.on_conflict_do_nothing().returning(credentials.c.id)) is None:
            raise ConflictError(f"There is already a {credential.kind} with the id {credential.id}.")


def find_credential_owner(store: Store, digest: str, kind: str) -> tuple[User, str] | None:
    """Return the owner and the id of the unexpired credential with `digest`, or None."""
    query = select(*users.c["name", "role"], credentials.c.id).join_from(credentials, users)
    query = query.where(credentials.c.digest == digest, credentials.c.kind == kind, _build_unexpired_clause())
    with store.open_connection() as connection:
        row = connection.execute(query).first()
    return (User(row.name, row.role), row.id) if row else None


def select_credentials(store: Store, key: str) -> list[Credential]:
    query = (
        select(*credentials.c["id", "kind", "label", "created", "expires"])
        .filter_by(user_key=key)
        .where(_build_unexpired_clause())
    )
    with store.open_connection() as connection:
        _read_user(connection, key)
        return [Credential(*row) for row in connection.execute(query.order_by(credentials.c.created.desc()))]


def delete_credentials(store: Store, key: str, **filters: str) -> int:
    """Delete the user's credentials whose columns match `filters`, and return their count."""
    with store.begin_write() as connection:
        _read_user(connection, key)
        return connection.execute(delete(credentials).filter_by(user_key=key, **filters)).rowcount
