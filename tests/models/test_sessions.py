"""What jobs that ask a model have in common: whose costs count, the cache, and the registry."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import lmkb
from lmkb.models.registry import PROVIDERS
from tests.support.lmcrawl import Script
from tests.support.runs import CURIE
from tests.support.servers import Model, completion, knowing


def table(name, *rows):
    Path(name).write_text("\n".join(["subject,predicate,object", *rows]))
    return name


def test_a_judges_cost_is_neither_in_the_estimate_for_the_frontier_nor_under_the_crawls_cap():
    trusted = table("trusted.csv", "Marie Curie,cameFrom,Warsaw", "Marie Curie,wed,Pierre Curie")
    with Model(knowing(CURIE)) as model:
        priced = {**model.settings, "price": "1,1"}
        crawled = lmkb.crawl("Marie Curie", "run.db", max_subjects=1, max_cost=1, **priced)
        model.script = lambda body: completion("unknown", usage=(5_000_000, 1))
        judged = lmkb.verify("run.db", trusted, **priced)
        info = lmkb.info("run.db")
        assert judged.cost_usd > 1
        assert info.cost_usd == pytest.approx(crawled.cost_usd + judged.cost_usd)
        assert info.cost_by_purpose["judge"] == pytest.approx(judged.cost_usd)
        assert info.frontier_cost_usd == crawled.frontier_cost_usd > 0
        model.script = knowing(CURIE)
        assert lmkb.resume("run.db", max_subjects=100).ending == "finished"


def probing(settings):
    gold = table(f"{threading.get_ident()}.csv", "Peru,borders,Chile")
    return lmkb.probe(gold, variant="pure-greedy", **settings)


def verifying(settings):
    run = table(f"{threading.get_ident()}.csv", "Ulm,lies,Germany")
    trusted = table(f"{threading.get_ident()}-trusted.csv", "Ulm,country,Germany")
    return lmkb.verify(run, trusted, **settings)


def consolidating(settings):
    rows = "Norva,founded,1901", "Norva (company),seat,Oslo"
    run = table(f"{threading.get_ident()}.csv", *rows)
    return lmkb.consolidate(run, f"{threading.get_ident()}", lexical=True, force=True, **settings)


@pytest.mark.parametrize(
    ("job", "script"),
    [
        (probing, Script(guesses={("Peru", "borders"): "Chile"})),
        (verifying, lambda body: "supported"),
        (consolidating, lambda body: "same"),
    ],
)
def test_two_jobs_at_once_share_the_cache(job, script):
    both_asked = threading.Barrier(2, timeout=60)

    def answer_together(body):
        both_asked.wait()
        return script(body)

    with Model(answer_together) as model, ThreadPoolExecutor(2) as threads:
        results = list(threads.map(job, [model.settings] * 2))
        assert [result.requests for result in results] == [1, 1]
        assert job(model.settings).requests == 0


def test_a_provider_is_one_entry_in_the_registry(monkeypatch):
    facts = json.dumps({"facts": [{"predicate": "is", "object": "old", "is_ne": False}]})
    with Model(lambda body: facts) as model:
        entry = replace(
            PROVIDERS["ollama"],
            address=model.base_url,
            free=True,
            logprobs=True,
            extra_body={"route": "fast"},
        )
        monkeypatch.setitem(PROVIDERS, "acme", entry)
        info = lmkb.crawl("Ur", "run.db", model="acme/one", replies="lean", max_cost=1)
    assert (info.triples, info.cost_usd) == (1, 0)
    assert [(body["route"], body["logprobs"]) for body in model.bodies] == [("fast", True)]
