"""The guards that judge a name, by itself or among names like it."""

from lmkb.core.records import Entity
from lmkb.crawler.guards import families, spelling
from lmkb.crawler.guards.guard import Context
from lmkb.text.series import in_one_series, numbered
from lmkb.text.values import is_only_value


def loop(entity: Entity, context: Context) -> str | None:
    """Hold back a name that repeats itself."""
    return "loop" if spelling.is_looping(context.spelling_of(entity.name)) else None


def identifier(entity: Entity, context: Context) -> str | None:
    """Hold back what a machine wrote, and any overlong name, which no later guard need read."""
    name = context.spelling_of(entity.name)
    if spelling.is_overlong(name):
        return "identifier" if spelling.is_identifier(name[:50]) else "description"
    if spelling.is_identifier(name):
        return "identifier"
    rest = spelling.without_prefix(name)
    return "identifier" if rest is not None and context.run.entity(rest) else None


def quantity(entity: Entity, context: Context) -> str | None:
    """Hold back a value. A bare number is a title where it is among names: Animal Farm, 1984."""
    if not is_only_value(entity.name, context.settings.language):
        return None
    if any(map(str.isalpha, entity.name)) or entity.parent is None:
        return "quantity"
    others = context.graph.listed_with(entity.parent, entity.name)
    is_title = any(name[0].isupper() and not any(map(str.isdigit, name)) for name in others)
    return None if is_title else "quantity"


def counting(entity: Entity, context: Context) -> str | None:
    """Hold back a number that no real series reaches."""
    return "counting" if spelling.counts_absurdly(context.spelling_of(entity.name)) else None


def description(entity: Entity, context: Context) -> str | None:
    """Hold back a plain phrase. A doubtful one passes, unless it comes from another such."""
    language = context.settings.language
    names = [context.spelling_of(name) for name in (entity.name, entity.parent or "")]
    if spelling.is_description(names[0], language):
        return "description"
    return "description" if all(spelling.may_be_description(x, language) for x in names) else None


def rewording(entity: Entity, context: Context) -> str | None:
    """Hold back one more of a family of names that says nothing new. A series is counting."""
    name, graph = entity.name, context.graph
    if families.descends_from_silent_variants(entity, graph):
        return "counting" if in_one_series(name, entity.parent or "") else "rewording"
    if families.keeps_growing(entity, graph) or families.extends_many_names(name, graph):
        return "rewording"
    if families.has_silent_siblings(name, graph):
        return "counting" if numbered(name) else "rewording"
    return None
