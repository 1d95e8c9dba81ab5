"""Users, roles and passwords."""

import unicodedata
from functools import cache
from secrets import token_hex
from threading import Semaphore
from typing import Literal, get_args

from pwdlib import PasswordHash

from sensift.errors import InputError
from sensift.store import accounts
from sensift.store.accounts import User
from sensift.store.database import Store

UserRole = Literal["reader", "editor", "administrator"]
ROLES = get_args(UserRole)

MAX_USERNAME_LENGTH = 64
MIN_PASSWORD_LENGTH = 10
MAX_PASSWORD_LENGTH = 1000
ACCOUNTS_REQUIRED_MESSAGE = (
    "Without accounts, Sensift serves only the machine that it runs on. "
    "Make the first administrator with `sensift users add NAME`."
)

_argon2 = PasswordHash.recommended()
_hash_semaphore = Semaphore(2)  # a hash takes 64 MB


def normalize_username(name: str) -> str:
    """Return the lookup key of `name`, which ignores letter case and Unicode compatibility forms."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def add_user(store: Store, name: str, password: str, role: str | None = None) -> User:
    """Create a user. If `role` is None, the first user is an administrator and later ones are editors."""
    name = unicodedata.normalize("NFC", name).strip()
    if not name.strip(".") or len(name) > MAX_USERNAME_LENGTH or not name.isprintable() or "/" in name:
        raise InputError(
            f"{name!r} cannot name a user. Use 1 to {MAX_USERNAME_LENGTH} characters, without /."
        )
    user = User(name, _validate_role(role or ("editor" if accounts.has_accounts(store) else "administrator")))
    accounts.insert_user(store, normalize_username(name), user, _hash_password(password))
    return user


def change_user(
    store: Store,
    name: str,
    *,
    role: str | None = None,
    password: str | None = None,
    expected_role: str | None = None,
) -> None:
    """Set the role or the password of the user `name`. A new password ends the user's sessions.

    Raise ConflictError, and change nothing, if `expected_role` is given and is not the stored role.
    """
    values = {} if role is None else {"role": _validate_role(role)}
    values |= {} if password is None else {"password": _hash_password(password)}
    accounts.update_user(store, normalize_username(name), expected_role, **values)


def remove_user(store: Store, name: str) -> None:
    """Delete the account. The user's actions stay, with their author name."""
    accounts.delete_user(store, normalize_username(name))


def verify_password(store: Store, name: str, password: str) -> User | None:
    """Return the user, or None. An unknown `name` is hashed too, so that timing does not reveal it."""
    user, password_hash = accounts.find_user_with_hash(store, normalize_username(name)) or (
        None,
        _get_dummy_hash(),
    )
    with _hash_semaphore:
        return user if _argon2.verify(_encode_password(password), password_hash) else None


def _validate_role(role: str) -> str:
    if role not in ROLES:
        raise InputError(f"There is no role {role!r}. The roles are {', '.join(ROLES)}.")
    return role


def _hash_password(password: str) -> str:
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise InputError(f"A password needs {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters.")
    with _hash_semaphore:
        return _argon2.hash(_encode_password(password))


def _encode_password(password: str) -> bytes:
    """Return the NFKC form as bytes, since keyboards differ in how they compose accents."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")


@cache
def _get_dummy_hash() -> str:
    return _hash_password(token_hex())
