"""Facts whose truth is known, with the features that the product's own signals give them."""

import csv
import random
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cache

from lmkb.core.records import Triple
from lmkb.core.tasks import run_sync
from lmkb.formats.open import open_run
from lmkb.measure.probing.gold import read_gold, shuffled
from lmkb.methods.choice import method_for, prompts_for, resolved
from lmkb.methods.settings import CrawlSettings
from lmkb.models.session import open_model
from lmkb.scoring.blend import observe
from lmkb.scoring.independence import open_peers
from lmkb.scoring.reasking import ask_again, choose_model
from lmkb.scoring.scorer import Scorer
from lmkb.scoring.second_answers import SecondAnswers
from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer
from lmkb.text import supports
from tests.support.servers import SHARED

BEQU = SHARED / "data" / "bequ"
PEERS = ("claude-opus-4.6", "gemini-3-flash-preview", "kimi-k2.5")
BEAR_MODEL = "local/HuggingFaceTB/SmolLM2-1.7B-Instruct"
BEAR_PAIRS = 200
PAIRS_BY_DEFAULT_METHOD = 60
"""The others are asked by LMCrawl, so that the weights do not fit one prompt alone."""


@dataclass(frozen=True)
class Example:
    triple: Triple
    true: bool
    features: dict
    model: str = ""
    offset: float = 0.0
    """Log-odds that are allowed for in fitting, and that no weight is to explain."""


def features_of(run, signals):
    triples = {fact.id: fact.triple for fact in run.facts()}
    return {
        triples[fact]: {name: value for each in found for name, value in each.features.items()}
        for fact, found in observe(run, signals)
    }


@cache
def verdicts():
    """For each model, whether the judge found each of its sampled facts supported."""
    judged = {}
    with (BEQU / "verdicts.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            triple = Triple(*(row[name].strip() for name in Triple._fields))
            judged.setdefault(row["model"], {})[triple] = row["verdict"] == "supported"
    return judged


def bequ(folder, peers):
    """The judged facts of all models. `peers` names some, or says how many to draw for each."""
    models, examples = sorted(path.stem for path in folder.glob("*.db")), []
    for model, judged in verdicts().items():
        others = [each for each in models if each != model]
        if isinstance(peers, int):
            chosen = random.Random(f"{model} {peers}").sample(others, peers)
        else:
            chosen = [each for each in peers if each in others]
        paths = [folder / f"{each}.db" for each in chosen]
        with open_run(folder / f"{model}.db") as run, open_peers(run, paths) as opened:
            features = features_of(run, Scorer(run, opened).signals)
        examples += [Example(each, true, features[each], model) for each, true in judged.items()]
    return examples


def bear(folder):
    """A small model's answers, as `crawl --predicate` gets them, and then asked again.

    Replies are kept in the cache, so that only the first call takes long.
    """
    pairs = shuffled(read_gold(SHARED / "data" / "bear" / "facts.csv"), 0)[:BEAR_PAIRS]
    gold, answers = {(x.subject, x.relation): x.objects for x in pairs}, run_sync(_answer(pairs))
    meta = Metadata(settings={"predicate": sorted({pair.relation for pair in pairs})})
    with ExitStack() as stack:
        run = stack.enter_context(build_run(folder / "bear.db", meta, force=True))
        writer = Writer(run)
        for claim in (claim for pair in pairs for claim in answers[pair].claims):
            writer.add_fact(replace(claim, reply=None))
        run.commit()
        second = stack.enter_context(closing(SecondAnswers()))
        ask_again(run, choose_model(run, {"model": BEAR_MODEL}), second, journal_in_run=False)
        features = features_of(run, [*Scorer(run, []).signals, second])
    return [
        Example(each, _is_gold(each, gold[each[:2]]), found) for each, found in features.items()
    ]


def _is_gold(triple, objects):
    names = (name for spellings in objects for name in spellings)
    return any(supports(name, triple.object, "en", triple.predicate) for name in names)


async def _answer(pairs):
    default = CrawlSettings(model=BEAR_MODEL, replies="lines")
    greedy = replace(default, method="lmcrawl", variant="pure-greedy")
    answers = {}
    async with open_model(default, cache="score") as ask:
        for index, pair in enumerate(pairs):
            chosen = default if index < PAIRS_BY_DEFAULT_METHOD else greedy
            scoped = resolved(replace(chosen, predicate=(pair.relation,)))
            answers[pair] = await method_for(scoped, prompts_for(scoped)).expand(pair.subject, ask)
    return answers
