"""The one way for a job to get its `ask`."""

from collections.abc import AsyncIterator, Collection
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager, nullcontext

from lmkb.core.exchange import Purpose
from lmkb.models.asker import Asker
from lmkb.models.checks import check_model, check_price
from lmkb.models.endpoint import Endpoint
from lmkb.models.functions import function_of
from lmkb.models.pool import Pool
from lmkb.models.settings import ModelSettings
from lmkb.store.journal import Journal
from lmkb.store.lookups import cached_journal
from lmkb.store.run import Run


@asynccontextmanager
async def open_model(
    settings: ModelSettings,
    run: Run | None = None,
    *,
    cache: str = "replies",
    continues: Collection[Purpose] = (),
    pool: Pool | None = None,
    trusted: bool = True,
) -> AsyncIterator[Asker]:
    """Connect to a model, with a budget and a journal.

    Replies and costs are kept in `run`, or else in the user's cache under the name `cache`. The
    caps count what `run` has already spent on the purposes that this job `continues`. Models
    that are given one `pool`, such as another `ask.pool`, share its budget and rate limits.
    An address that is not `trusted`, since only a run file names it, gets no key.
    """
    async with AsyncExitStack() as stack:
        journal = Journal(run) if run else stack.enter_context(_cached(cache, settings))
        pool = pool or await stack.enter_async_context(Pool(settings))
        check_model(settings, journal.run, trusted=trusted)
        endpoint = Endpoint.of(settings.model, settings.base_url, trusted=trusted)
        if pool.budget.max_cost is not None:
            check_price(settings, endpoint)
        ask = Asker(settings, journal, pool, await pool.client(endpoint))
        stack.push_async_callback(ask.batcher.close)
        if continues:
            pool.budget.start_from(journal.spending(continues))
        yield ask


def _cached(job: str, settings: ModelSettings) -> AbstractContextManager[Journal]:
    if (function := function_of(settings.model)) and not function.has_own_name:
        return nullcontext(function.journal)
    return cached_journal(job, settings.model, settings.base_url)
