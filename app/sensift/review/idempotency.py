"""Idempotency keys. A request determines the key of its action, so a repeated request records nothing."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from secrets import token_hex

_action_key: ContextVar[str] = ContextVar("action_key", default="")


def derive_action_key(*request_parts: str) -> str:
    """Return an action key that is equal for equal `request_parts`."""
    return sha256(json.dumps(request_parts).encode()).hexdigest()[:32]


@contextmanager
def use_action_key(action_key: str) -> Iterator[None]:
    """Make `record_action` store its action under `action_key`, unless the entry already has that key."""
    with _action_key.set(action_key):
        yield


def get_action_key() -> str:
    """Return the key set by `use_action_key`, or else a random key."""
    return _action_key.get() or token_hex(8)
