"""How a run shows itself in a notebook."""

from lmkb.core.filters import FactQuery
from lmkb.core.records import ANNOTATIONS
from lmkb.core.templating import environment
from lmkb.core.wording import listed
from lmkb.store import browse
from lmkb.store.listing import Listing
from lmkb.store.run import Run

_FACTS = 8
_PREDICATES = 6


def overview(run: Run) -> str:
    """HTML with a run's size, its commonest predicates and a few facts, in the notebook's style."""
    seed = next((name for name in run.meta.seeds if any(run.facts(subject=name, limit=1))), None)
    facts = list(Listing(run, FactQuery(subject=seed, limit=_FACTS)))
    known = {name for fact in facts for name, *_ in fact.known()}
    return (
        environment("lmkb.web")
        .get_template("notebook.html")
        .render(
            run=run,
            seeds=listed(run.meta.seeds),
            predicates=listed([each.name for each in browse.predicate_sizes(run)], _PREDICATES),
            facts=facts,
            annotations={name: each for name, each in ANNOTATIONS.items() if name in known},
        )
    )
