"""A run with its query engine, for many questions."""

from contextlib import contextmanager

from lmkb.answering.tracing import Tracer
from lmkb.sparql.engine import open_engine
from lmkb.sparql.settings import QuerySettings
from lmkb.store.files import read_run


@contextmanager
def tracer_of(path, **settings):
    with open_engine(path, QuerySettings(**settings)) as engine, read_run(engine.path) as run:
        yield Tracer(run, engine)
