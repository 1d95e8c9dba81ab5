"""Splitting a list into pages."""

from dataclasses import dataclass
from math import ceil


@dataclass(frozen=True)
class Pagination:
    total: int
    requested_page: int  # from 1
    page_size: int

    @property
    def page_count(self) -> int:
        return max(1, ceil(self.total / self.page_size))

    @property
    def page_number(self) -> int:
        return min(max(self.requested_page, 1), self.page_count)

    @property
    def item_slice(self) -> slice:
        """The items of the requested page, or of the last page if the requested one is out of range."""
        return slice(
            (self.page_number - 1) * self.page_size, min(self.page_number * self.page_size, self.total)
        )

    @property
    def requested_slice(self) -> slice:
        """The items of the requested page, which are none if it is out of range."""
        return self.item_slice if self.requested_page <= self.page_count else slice(0, 0)
