"""Decorators that cache a function's result on its first argument, such as a corpus or an analysed word."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, cast

from sensift.core.cache import WeightedLRUCache


class CacheOwner(Protocol):
    """An immutable object with a cache for the values that are derived from it."""

    @property
    def derived_cache(self) -> WeightedLRUCache: ...


def cache_on_owner[Function: Callable[..., Any]](function: Function) -> Function:
    """Cache the results of `function` in the `derived_cache` of its first argument.

    The key is the function and its other arguments, which must be hashable.
    """
    return cache_on_owner_by(lambda _: None)(function)


def cache_on_owner_by[Function: Callable[..., Any]](
    get_extra_key: Callable[[Any], Hashable],
) -> Callable[[Function], Function]:
    """Like `cache_on_owner`, with `get_extra_key(owner)` in the key, for owners that share one cache."""

    def decorate_function(function: Function) -> Function:
        @wraps(function)
        def call_cached(owner: CacheOwner, /, *args: Hashable, **kwargs: Hashable) -> Any:
            key = (function, get_extra_key(owner), args, frozenset(kwargs.items()))
            return owner.derived_cache.get_or_compute(key, lambda: function(owner, *args, **kwargs))

        return cast(Function, call_cached)

    return decorate_function
