"""How well the score ranks true facts first, on subjects that its weights were not fitted on."""

from benchmarks.harness import Result
from lmkb.core.statistics import auroc

BEQU_TARGET, BEAR_TARGET = 0.84, 0.90


def run(scratch):
    from benchmarks.score_accuracy import examples, fit  # `fit` is also run as a script.

    fit.import_bequ(scratch)
    tables, titles = fit.tables(), {examples.PEERS: "three strong peers", 0: "no peers"}
    hosted = {
        f"BeQu, {titles.get(peers, f'{peers} of the other models as peers')}": examples.bequ(
            scratch, peers
        )
        for peers in fit.PEER_CHOICES
    }
    names = list(tables["fitted_on_bequ"])
    yield from results(hosted, fit.cross_validated(hosted, names, {}), BEQU_TARGET)
    by_model = fit.cross_validated(hosted, names, {}, lambda example: example.model)
    first = next(iter(hosted))
    yield result(f"{first}, on models not fitted on", hosted[first], by_model[first])

    embedded = {f"BEAR, {k}": v for k, v in fit.bear_cases(examples.bear(scratch)).items()}
    figures = fit.cross_validated(
        embedded, list(tables["fitted_on_bear"]), tables["fitted_on_bequ"]
    )
    yield from results(embedded, figures, BEAR_TARGET)


def results(cases, figures, target):
    """The target is for the first case."""
    for index, (name, found) in enumerate(cases.items()):
        yield result(name, found, figures[name], None if index else target)


def result(name, found, figures, target=None):
    area = auroc((figure, each.true) for figure, each in zip(figures, found, strict=True))
    figure = (
        f"AUROC {area:.3f} on {len(found):,} facts, {sum(x.true for x in found):,} of them true"
    )
    if target is None:
        return Result(name, figure)
    return Result(name, figure, f"at least {target}", area >= target)
