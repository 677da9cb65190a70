"""A method or a guard needs no more than its entry."""

import pytest

import lmkb
from lmkb.crawler.guards import GUARDS
from lmkb.crawler.guards.guard import Guard
from lmkb.crawler.plan import plan_crawl
from lmkb.methods.choice import method_for
from lmkb.methods.registry import METHODS
from tests.support.runs import CURIE, fake_model


@pytest.mark.parametrize(
    ("method", "replies"), [(name, form) for name, x in METHODS.items() for form in x.forms]
)
def test_each_entry_names_code_and_prompts_that_exist(method, replies):
    plan = plan_crawl(["Ur"], {"method": method, "replies": replies})
    built = method_for(plan.settings, plan.prompts)
    assert METHODS[method].forms[replies].code.endswith(f":{type(built).__name__}")


@pytest.mark.parametrize("needs_answers", [False, True])
def test_a_new_guard_holds_back_under_its_own_reason(monkeypatch, needs_answers):
    def rule(entity, context):
        return "capital" if entity.name == "Warsaw" else None

    monkeypatch.setitem(GUARDS, "capital", Guard(rule, "a capital", needs_answers))
    info = lmkb.crawl("Marie Curie", "run.db", model=fake_model(CURIE))
    assert [(x.reason, x.examples) for x in info.held_back_by_reason] == [("capital", ["Warsaw"])]
    assert lmkb.show("run.db", "Warsaw").facts == []
