"""Help pages in sections. They are plain text: rich's would double the time to show them."""

from collections import defaultdict
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from lmkb.cli.commands import SECTIONS


class SectionedGroup(TyperGroup):
    """Lists the commands in sections."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(n, self.commands[n].get_short_help_str(200)) for n in names])


class SectionedCommand(TyperCommand):
    """Lists a command's flags in sections."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # Typer has no type for a repeatable flag with several values, such as --add S P O.
        for each in self.params:
            if isinstance(each, TyperOption) and each.multiple and each.metavar:
                each.nargs = len(each.metavar.split())

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        names = [str(a.metavar) if a.required else f"[{a.metavar}]" for a in self._arguments()]
        return [*names, "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = [(str(each.metavar), each.help or "") for each in self._arguments()]
        sections = defaultdict(list, Arguments=arguments, Options=[])
        for each in self.get_params(ctx):
            if isinstance(each, TyperOption) and (record := each.get_help_record(ctx)):
                sections[each.rich_help_panel or "Options"].append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)

    def _arguments(self) -> list[TyperArgument]:
        return [each for each in self.params if isinstance(each, TyperArgument)]
