"""Long lists of facts, a page at a time."""

from lmkb.core.records import Fact
from lmkb.store import browse
from lmkb.web.views.reader import PAGE_SIZE, Paging, RunReader


def page_of_facts(
    reader: RunReader, listed: browse.FactList, page: int, size: int = PAGE_SIZE
) -> tuple[list[Fact], Paging]:
    """One page of a list. Past the first, the whole list is put in order once for all its pages."""
    run = reader.run
    if page == 1:
        numbers, total = browse.numbers_in(run, listed, size), browse.length_of(run, listed)
    else:
        numbers = reader.cached(browse.numbers_in, listed)
        total = len(numbers)
    paging = Paging.of(page, total, size)
    return browse.numbered(run, numbers[paging.offset : paging.offset + size]), paging
