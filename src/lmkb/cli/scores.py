"""Printing the result of `score`."""

from lmkb.cli import output
from lmkb.cli.labels import print_calibration
from lmkb.core.wording import counted, dollars, listed
from lmkb.jobs.score import Scoring

_LONGEST_BAR = 30
_MEANINGS = {
    "reask": "The model's answers to other wordings",
    "confidence": "The probability of the object's tokens",
    "support": "Votes of samples, wordings or runs",
    "verdict": "What a source says",
    "conflicts": "Facts that cannot all be true",
    "place": "Its place in the reply",
    "wording": "The kind of predicate and object",
}


def print_scoring(result: Scoring) -> None:
    """Print the signals that were used, and how the scores are spread."""
    output.heading(f"Scored {counted(result.scored, 'fact')}")
    meanings = {"peers": f"Agreement with {listed(result.peers)}", **_MEANINGS}
    signals = [(name, facts, meanings[name]) for name, facts in result.coverage.items()]
    output.table(signals, ["Signal", "Facts", ""], indent=2)
    output.say()
    _print_histogram(result.histogram)
    output.say()
    if "reask" in result.signals:
        output.say(
            f"Cost: {dollars(result.cost_usd)}, for {counted(result.requests, 'new request')}"
        )
    if result.calibration:
        print_calibration(result.calibration, result.labels)
    else:
        output.say(
            "The scores rank the facts. They are no probabilities until labels calibrate them."
        )
    kept = f"The scores are in {result.output}."
    output.note(kept if result.output else "Nothing was stored: -o saves a scored copy.")


def _print_histogram(counts: list[int]) -> None:
    width = 1 / len(counts)
    rows = [
        (
            f"{band * width:.1f} to {(band + 1) * width:.1f}",
            count,
            "█" * round(_LONGEST_BAR * count / max(counts)),
        )
        for band, count in enumerate(counts)
    ]
    output.table(reversed(rows), ["Score", "Facts", ""], indent=2)
