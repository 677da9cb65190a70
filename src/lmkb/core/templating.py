"""Jinja, set up so that text from a model stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from lmkb.core.wording import counted, dollars


def environment(package: str) -> Environment:
    """The environment of the templates in a package's `templates` folder."""
    jinja = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters.update(number=_number, percent="{:.0%}".format, dollars=dollars, counted=counted)
    return jinja


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
