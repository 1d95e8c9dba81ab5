from dataclasses import dataclass, field, replace

from sensift.core.cache import WeightedLRUCache
from sensift.core.owner_cache import cache_on_owner, cache_on_owner_by


@dataclass
class Owner:
    revision: int = 0
    derived_cache: WeightedLRUCache = field(default_factory=lambda: WeightedLRUCache(10))


def test_key_includes_owner_function_and_arguments():
    @cache_on_owner
    def make_list(owner, item):
        return [item]

    @cache_on_owner
    def make_set(owner, item):
        return {item}

    owner = Owner()
    assert make_list(owner, 1) is make_list(owner, 1)
    assert make_list(owner, 1) is not make_list(Owner(), 1)
    assert (make_list(owner, 2), make_set(owner, 2)) == ([2], {2})
    assert (make_list(owner, item=3), make_list(owner, item=4)) == ([3], [4])


def test_extra_key_separates_owners_that_share_cache():
    @cache_on_owner_by(lambda owner: owner.revision)
    def list_revision(owner):
        return [owner.revision]

    owner = Owner()
    assert list_revision(owner) is list_revision(replace(owner))
    assert list_revision(replace(owner, revision=1)) == [1]
