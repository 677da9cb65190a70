"""Fit the score's weights: python -m benchmarks.score_accuracy.fit

A logistic regression in two steps. The facts of hosted models give the weights of peers, place and
wording. With those held, the embedded model's give the weights of confidence and of asking again.
"""

import math
import tempfile
import tomllib
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

import lmkb
from benchmarks.score_accuracy import examples

WEIGHTS = Path(lmkb.__file__).parent / "scoring" / "weights.toml"
FOLDS = 5
PEER_CHOICES = (examples.PEERS, 0, 1, 2, 3, 10)
"""One set of weights must serve any number of peers, weak ones included."""
RIDGE = 1.0
NEWTON_STEPS = 12


def tables():
    return tomllib.loads(WEIGHTS.read_text("utf-8"))


def import_bequ(folder):
    for path in examples.BEQU.glob("*.csv"):
        lmkb.import_run(path, folder / f"{path.stem}.db")


def without(found, *names):
    """The same examples, as if some signals had not been at hand."""
    return [
        replace(each, features={k: v for k, v in each.features.items() if k not in names})
        for each in found
    ]


def bear_cases(found):
    """With all signals, and as it is without log-probabilities or without --reask."""
    # Without confidence, nothing tells the blend that this model is mostly wrong. Unless its base
    # rate is allowed for, the weights of asking again would hold that against every other model.
    true = sum(each.true for each in found)
    base_rate = math.log(true / (len(found) - true))
    bare = [replace(x, offset=base_rate) for x in without(found, "confidence", "has_confidence")]
    return {
        "confidence and --reask": found,
        "confidence alone": without(found, "repeated", "repeated_confidence", "not_repeated"),
        "--reask alone": bare,
        "--reask alone, without log-probabilities": without(bare, "repeated_confidence"),
    }


def log_odds(found, weights):
    """As the product blends them, but for weights that are still to be fitted."""
    sums = [x.offset + sum(weights.get(k, 0) * v for k, v in x.features.items()) for x in found]
    return np.array(sums) + weights.get("intercept", 0)


def fit(found, names, held):
    """The weights of `names`, added to those that are `held`."""
    matrix = np.array([[{"intercept": 1, **x.features}.get(k, 0) for k in names] for x in found])
    truth, offset = np.array([x.true for x in found]), log_odds(found, held)
    weights = np.zeros(len(names))
    for _ in range(NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-(matrix @ weights + offset)))
        curvature = (matrix.T * chance * (1 - chance)) @ matrix + RIDGE * np.eye(len(names))
        weights -= np.linalg.solve(curvature, matrix.T @ (chance - truth) + RIDGE * weights)
    return held | dict(zip(names, weights.round(2).tolist(), strict=True))


def cross_validated(cases, names, held, group=lambda example: example.triple.subject):
    """For each case, log-odds from weights that saw nothing of the example's group."""

    def fold(example):
        return zlib.crc32(group(example).encode()) % FOLDS

    pooled = [each for found in cases.values() for each in found]
    fitted = [fit([x for x in pooled if fold(x) != k], names, held) for k in range(FOLDS)]
    return {
        case: [log_odds([x], fitted[fold(x)])[0] for x in found] for case, found in cases.items()
    }


def rewrite(weights):
    """Put new values into the file, and leave its comments as they are."""
    lines = []
    for line in WEIGHTS.read_text("utf-8").splitlines():
        name = line.partition(" = ")[0]
        lines.append(f"{name} = {weights[name]}" if name in weights else line)
    WEIGHTS.write_text("\n".join(lines) + "\n", "utf-8")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        import_bequ(folder := Path(scratch))
        hosted = [each for peers in PEER_CHOICES for each in examples.bequ(folder, peers)]
        embedded = [each for found in bear_cases(examples.bear(folder)).values() for each in found]
    weights = fit(hosted, list(tables()["fitted_on_bequ"]), {})
    rewrite(fit(embedded, list(tables()["fitted_on_bear"]), weights))
    print(WEIGHTS.read_text("utf-8"))


if __name__ == "__main__":
    main()
