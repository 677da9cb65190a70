"""With a schema, a crawl follows only the predicates whose type is a class: its links."""

from dataclasses import replace

from lmkb.core.records import Answer
from lmkb.schemas.conformer import Conformer
from lmkb.schemas.schema import Schema
from lmkb.store.links import forget_literal, is_object_of
from lmkb.store.run import Run


class Links:
    """The links of a run that has a schema."""

    def __init__(self, run: Run, schema: Schema) -> None:
        self._run = run
        conformer = Conformer(schema, run.class_predicate)
        # A crawl that was given its schema on resume has earlier facts in other wordings.
        wordings = dict.fromkeys([*schema.predicates, *run.names("predicates")])
        self._wordings = [wording for wording in wordings if _is_link(wording, conformer)]

    def lead_to(self, name: str) -> bool:
        """Whether a link has this object, or a fact that the user added."""
        if is_object_of(self._run, name, self._wordings):
            return True
        return any(fact.correction for fact in self._run.facts(object=name))

    def open_to_classification(self, answer: Answer) -> Answer:
        """The answer, such that a link's object is classified even if it is some value's text too.

        A name has one label in a run, which would otherwise depend on which fact came first.
        """
        links = {claim.object for claim in answer.claims if claim.predicate in self._wordings}
        for name in links:
            if not is_object_of(self._run, name, self._wordings):
                forget_literal(self._run, name)
        claims = (
            replace(claim, is_entity=None)
            if claim.predicate not in self._wordings
            and (claim.object in links or is_object_of(self._run, claim.object, self._wordings))
            else claim
            for claim in answer.claims
        )
        return replace(answer, claims=tuple(claims))


def _is_link(wording: str, conformer: Conformer) -> bool:
    sense = conformer.sense_of(wording)
    if sense is None or (predicate := conformer.schema.predicates.get(sense.name)) is None:
        return False
    return (predicate.of if sense.is_inverse else predicate.object_class) is not None
