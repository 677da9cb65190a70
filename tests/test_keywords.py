"""An editor completes the settings of each job, and a type checker finds a wrong one."""

import inspect
import typing

import pytest
import typer

import lmkb
from lmkb.cli.app import build
from tests.support.keywords import MODULE, keywords, settings_classes

COMMANDS = typer.main.get_command(build()).commands
SETTINGS = {name for kind in settings_classes() for name in kind.options()}


def test_the_typed_keywords_are_fresh():
    assert MODULE.read_text() == keywords(), "run make surface"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_setting_of_a_command_is_a_typed_keyword_of_its_job(command):
    job = getattr(lmkb, {"import": "import_run"}.get(command, command))
    typed = set()
    for name, parameter in inspect.signature(job).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            assert typing.get_origin(parameter.annotation) is typing.Unpack
            typed |= typing.get_type_hints(*typing.get_args(parameter.annotation)).keys()
        else:
            typed.add(name)
    # Only settings are grouped in the help.
    flags = {each.name for each in COMMANDS[command].params if each.rich_help_panel}
    assert flags <= SETTINGS & typed
