"""Help pages in sections. They are plain text: rich's would double the time to show them."""

from collections import defaultdict
from typing import Any

from typer.core import TyperCommand, TyperGroup

SECTIONS = {
    "Crawl": ("crawl", "resume", "info", "show"),
    "Measure": ("compare", "diff", "ensemble", "study", "probe"),
    "Check and clean": ("verify", "audit", "popularity", "consolidate", "translate"),
    "Explore and exchange": ("serve", "query", "import", "export"),
}


class SectionedGroup(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(n, self.commands[n].get_short_help_str(200)) for n in names])


class SectionedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: defaultdict[str, list[tuple[str, str]]] = defaultdict(list, Arguments=[])
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
                sections[getattr(parameter, "rich_help_panel", None) or usual].append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)
