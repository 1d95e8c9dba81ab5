"""Rate limiting of password attempts."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

from sensift.accounts.users import MAX_USERNAME_LENGTH, normalize_username, verify_password
from sensift.errors import AccessError
from sensift.store.accounts import User
from sensift.store.database import Store

THROTTLE_WINDOW_SECONDS = 600
# Limits per window. The first is the lowest, so that a single address cannot lock a user out.
MAX_FAILURES_PER_USER_AND_ADDRESS = 5
MAX_FAILURES_PER_USER = 25
MAX_FAILURES_PER_ADDRESS = 50

log = logging.getLogger("sensift")


class ThrottledError(AccessError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"Too many wrong passwords. Try again in {math.ceil(seconds / 60)} min.")


class _FailedAttempt(NamedTuple):
    time: float
    user_key: str
    address: str


class LoginThrottle:
    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self._store = store
        self._clock = clock
        self._lock = Lock()
        self._failures: deque[_FailedAttempt] = deque()

    def authenticate_user(self, name: str, password: str, address: str) -> User:
        """Return the user. Raise AccessError for wrong credentials, or ThrottledError past a limit."""
        key = normalize_username(name)[:MAX_USERNAME_LENGTH]
        self._record_attempt(key, address)
        if not (user := verify_password(self._store, name, password)):
            log.warning("Wrong name or password from %s", address)  # no name: it may be a mistyped password
            raise AccessError("The name or the password is wrong.")
        with self._lock:
            self._failures = deque(
                failure for failure in self._failures if (failure.user_key, failure.address) != (key, address)
            )
        return user

    def _record_attempt(self, key: str, address: str) -> None:
        """Record the attempt as a failure until it succeeds, so that concurrent attempts are all counted."""
        with self._lock:
            now = self._clock()
            failures = self._failures
            while failures and failures[0].time <= now - THROTTLE_WINDOW_SECONDS:
                failures.popleft()
            user_failures = [failure for failure in failures if failure.user_key == key]
            for limit, matches in (
                (
                    MAX_FAILURES_PER_USER_AND_ADDRESS,
                    [failure for failure in user_failures if failure.address == address],
                ),
                (MAX_FAILURES_PER_USER, user_failures),
                (MAX_FAILURES_PER_ADDRESS, [failure for failure in failures if failure.address == address]),
            ):
                if len(matches) >= limit:
                    raise ThrottledError(matches[0].time + THROTTLE_WINDOW_SECONDS - now)
            failures.append(_FailedAttempt(now, key, address))
