"""A thread-safe in-memory LRU cache with weighted entries."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any


@dataclass
class _CacheEntry:
    lock: Lock = field(default_factory=Lock)
    value: Any = None
    weight: int = 0


class WeightedLRUCache:
    """Unlike `lru_cache`, computes a value once for concurrent callers, and bounds the total weight."""

    def __init__(self, capacity: int, get_weight: Callable[[Any], int] = lambda _: 1) -> None:
        self._capacity = capacity
        self._get_weight = get_weight
        self._entries: OrderedDict[Hashable, _CacheEntry] = OrderedDict()
        self._lock = Lock()

    def __contains__(self, key: Hashable) -> bool:
        entry = self._entries.get(key)
        return entry is not None and entry.weight > 0

    def get_or_compute[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        with self._lock:
            entry = self._entries.setdefault(key, _CacheEntry())
            self._entries.move_to_end(key)
        with entry.lock:
            if not entry.weight:
                entry.value = compute()
                entry.weight = max(1, self._get_weight(entry.value))
                self._evict_oldest()
            value: Value = entry.value
            return value

    def _evict_oldest(self) -> None:
        with self._lock:
            total = sum(entry.weight or 1 for entry in self._entries.values())
            while total > self._capacity and len(self._entries) > 1:
                total -= self._entries.popitem(last=False)[1].weight or 1
