"""The questions that the engine puts to the guards.

Every answer follows from the run file alone, so a resumed crawl decides as an unbroken one does.
"""

from lmkb.core.records import Entity
from lmkb.crawler.guards import branches, families, spelling
from lmkb.crawler.guards.growth import sign_of_runaway
from lmkb.crawler.guards.numerals import counts_absurdly, in_one_series, numbered
from lmkb.methods.settings import CrawlSettings
from lmkb.store.run import Run
from lmkb.store.shape import Shape
from lmkb.store.summary import layers_of

REASONS = {
    "identifier": "an id, a URL or a name with a namespace prefix or underscores",
    "quantity": "a date or a quantity",
    "description": "a plain description or a sentence, not a name",
    "loop": "a name in which a syllable or a word loops",
    "counting": "one more number in a series that says nothing new",
    "rewording": "one more rewording of a known entity",
    "barren": "on a branch that brings new names but no new facts",
    "drift": "on a branch that has long stopped mentioning the topic's core",
}


class Guards:
    """Each method returns a key of `REASONS` to hold the entity back, or None."""

    def __init__(self, run: Run, settings: CrawlSettings) -> None:
        self._run = run
        self._settings = settings
        self._shape = Shape(run)

    def on_found(self, entity: Entity) -> str | None:
        """Judge an entity by its name, as it joins the frontier."""
        name = entity.name
        if spelling.is_looping(name):
            return "loop"
        if spelling.is_overlong(name):
            return "identifier" if spelling.is_identifier(name[:50]) else "description"
        if spelling.is_identifier(name) or self._prefixes_known_entity(name):
            return "identifier"
        if spelling.is_date_or_quantity(name) and not self._is_title(entity):
            return "quantity"
        if counts_absurdly(name):
            return "counting"
        return "description" if self._is_description(entity) else None

    def before_asking(self, entity: Entity) -> str | None:
        """Judge an entity by what its forebears and its like have said."""
        if reason := self.on_found(entity):  # it may have been found while guards were off
            return reason
        name, shape = entity.name, self._shape
        if families.descends_from_silent_variants(entity, shape):
            return "counting" if in_one_series(name, entity.parent or "") else "rewording"
        if families.keeps_growing(entity, shape) or families.extends_many_names(name, shape):
            return "rewording"
        if families.has_silent_siblings(name, shape):
            return "counting" if numbered(name) else "rewording"
        if branches.is_barren(entity, shape):
            return "barren"
        return "drift" if self._settings.topic and branches.is_adrift(entity, shape) else None

    def runaway(self) -> str | None:
        """A sentence of evidence, if the crawl still grows with no sign of closing."""
        last_layer = self._settings.max_depth
        if last_layer is not None and self._shape.layers_asked() >= last_layer:
            return None  # what it finds now will not be asked
        return sign_of_runaway(layers_of(self._run), self._shape.waiting())

    def _is_description(self, entity: Entity) -> bool:
        """A doubtful phrase is given the benefit, unless it comes from another such phrase."""
        language = self._settings.language
        if spelling.is_description(entity.name, language):
            return True
        names = entity.name, entity.parent or ""
        return all(spelling.may_be_description(name, language) for name in names)

    def _prefixes_known_entity(self, name: str) -> bool:
        rest = spelling.without_prefix(name)
        return rest is not None and self._run.entity(rest) is not None

    def _is_title(self, entity: Entity) -> bool:
        """A bare number is a name where it is listed among names: Animal Farm, 1984."""
        if any(map(str.isalpha, entity.name)) or entity.parent is None:
            return False
        company = self._shape.listed_with(entity.parent, entity.name)
        return any(name[0].isupper() and not any(map(str.isdigit, name)) for name in company)
