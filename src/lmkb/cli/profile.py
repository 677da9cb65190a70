"""One name's facts, for a person."""

from collections.abc import Sequence

from lmkb.cli import output
from lmkb.cli.conflicts import print_conflict
from lmkb.core.records import ANNOTATIONS, Fact
from lmkb.core.wording import listed
from lmkb.jobs.show import Profile

_MOST_NAMESAKES = 20
_STATES = {
    None: "Not an entity, so the model was not asked about it",
    "waiting": "Not asked yet",
    "empty": "The model gave no facts about it",
    "held_back": "Held back",
    "refused": "Refused",
    "failed": "Failed",
}


def print_profile(profile: Profile, *, filtered: bool) -> None:
    """Print what `show` found."""
    output.heading(profile.name)
    if profile.description:
        output.say(profile.description)
    if len(profile.path) > 1:
        output.say(f"Depth {profile.depth}: {' → '.join(profile.path)}")
    elif profile.depth == 0:
        output.say("A seed")
    if profile.state in _STATES:
        output.say(_STATES[profile.state] + (f": {profile.reason}" if profile.reason else ""))
    if profile.aliases:
        output.say(f"Also known as: {'; '.join(profile.aliases)}")
    if profile.wikidata:
        output.say(f"Wikidata: {profile.wikidata}")
    _print_namesakes(profile)
    if filtered and not profile.facts and profile.state == "answered":
        output.say("No fact about it passes the filters")
    own = [fact for fact in profile.facts if fact.subject == profile.name]
    others = [fact for fact in profile.facts if fact.subject != profile.name]
    _print_facts(own, "Facts", ["predicate", "object"])
    _print_facts(others, "Said of others, when asked about it", ["subject", "predicate", "object"])
    if profile.conflicts:
        output.say()
        output.heading("Conflicts")
        for conflict in profile.conflicts:
            print_conflict(conflict, {}, indent=2)
    _print_reasons(profile)
    shown = len(profile.incoming)
    part = f" ({shown:,} of {profile.incoming_total:,})" if shown < profile.incoming_total else ""
    _print_facts(profile.incoming, f"Facts that point to it{part}", ["subject", "predicate"])
    if profile.abstentions:
        output.say()
        output.say(f"The model does not know its: {'; '.join(profile.abstentions)}")
    if profile.rejected:
        output.say()
        output.heading("Rejected")
        output.table([(r.predicate, r.object, r.reason) for r in profile.rejected], indent=2)


def _print_namesakes(profile: Profile) -> None:
    """They come before the facts, since the reader may have meant one of them."""
    if shown := profile.namesakes[:_MOST_NAMESAKES]:
        total = len(profile.namesakes)
        output.say()
        output.heading(
            "Namesakes" + (f" ({len(shown)} of {total:,})" if total > len(shown) else "")
        )
        output.table([(each.name, each.description) for each in shown], indent=2)


def _print_reasons(profile: Profile) -> None:
    """The doubtful facts come first, since they are what a reader looks into."""
    if not profile.assessments:
        return
    facts = {fact.id: fact for fact in profile.facts}
    output.say()
    output.heading("Why, from the lowest score up")
    for assessment in sorted(profile.assessments, key=lambda each: facts[each.fact].score or 0):
        fact = facts[assessment.fact]
        output.say(f"  {fact.score:.2f}  {fact.predicate}: {fact.object}")
        for rival in assessment.rivals:
            output.say(f"        Rival value: {rival.object}, from {listed(rival.peers)}")
        for reason in assessment.reasons:
            output.say(f"        {reason.effect:+.1f}  {reason.text}")


def _print_facts(facts: Sequence[Fact], title: str, columns: list[str]) -> None:
    if not facts:
        return
    figures = [
        name for name in ANNOTATIONS if any(getattr(fact, name) is not None for fact in facts)
    ]
    output.say()
    output.heading(title)
    rows = [[getattr(fact, name) for name in columns + figures] for fact in facts]
    output.table(rows, columns + figures if figures else (), indent=2)
