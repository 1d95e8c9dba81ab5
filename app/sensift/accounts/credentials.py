"""Sessions and API tokens. Each is a random secret, of which only the digest is stored."""

import hashlib
import time
from secrets import token_hex, token_urlsafe

from sensift.accounts.users import normalize_username
from sensift.errors import InputError, NotFoundError
from sensift.store import accounts
from sensift.store.accounts import Credential, User
from sensift.store.database import Store

SESSION_TIMEOUT_SECONDS = 14 * 24 * 3600
MAX_LABEL_LENGTH = 100


def create_session(store: Store, name: str, label: str) -> str:
    """Return the secret of a new session, which expires after `SESSION_TIMEOUT_SECONDS`."""
    return _create_credential(
        store, name, "session", label[:MAX_LABEL_LENGTH], time.time() + SESSION_TIMEOUT_SECONDS
    )


def create_api_token(store: Store, name: str, label: str, idempotency_key: str = "") -> str:
    """Return a secret that authenticates the user `name` until it is revoked. It is not stored.

    Raise ConflictError if the user has a token that was created with the same non-empty `idempotency_key`.
    """
    if not 0 < len(label.strip()) <= MAX_LABEL_LENGTH:
        raise InputError(f"Say in 1 to {MAX_LABEL_LENGTH} characters what the token is for.")
    credential_id = (
        _compute_digest(f"{normalize_username(name)}/{idempotency_key}")[:16] if idempotency_key else None
    )
    return _create_credential(store, name, "token", label.strip(), None, credential_id)


def authenticate_secret(store: Store, secret: str, kind: str) -> tuple[User, str] | None:
    """Return the user and the credential id for `secret`, or None. `kind` is "session" or "token"."""
    return accounts.find_credential_owner(store, _compute_digest(secret), kind)


def list_credentials(store: Store, name: str) -> list[Credential]:
    return accounts.select_credentials(store, normalize_username(name))


def revoke_credentials(store: Store, name: str, credential_id: str | None = None) -> int:
    """Delete the user's credential `credential_id`, or all of them if it is None. Return the count."""
    filters = {} if credential_id is None else {"id": credential_id}
    revoked_count = accounts.delete_credentials(store, normalize_username(name), **filters)
    if credential_id is not None and not revoked_count:
        raise NotFoundError(f"{name} has no session or token {credential_id}.")
    return revoked_count


def _create_credential(
    store: Store, name: str, kind: str, label: str, expires: float | None, credential_id: str | None = None
) -> str:
    secret = f"sensift_{token_urlsafe(32)}"
    credential = Credential(credential_id or token_hex(8), kind, label, time.time(), expires)
    accounts.insert_credential(store, normalize_username(name), _compute_digest(secret), credential)
    return secret


def _compute_digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
