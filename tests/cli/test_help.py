import re

import pytest
import typer.main
from typer.testing import CliRunner

from leitai_cli.main import build_app


def paths(command, *above):
    yield above
    for name, below in getattr(command, "commands", {}).items():
        yield from paths(below, *above, name)


@pytest.mark.parametrize("path", list(paths(typer.main.get_command(build_app()))), ids=" ".join)
def test_help_is_whole_and_plain_on_a_narrow_terminal(path):
    shown = CliRunner().invoke(build_app(), [*path, "--help"], terminal_width=78)
    assert shown.exit_code == 0
    usage, _, rest = shown.output.partition("\n\n")
    assert not re.search(r"\[\[|\.\.\.[]}]", usage)
    assert "..." not in rest.partition("\nCommands:")[2]
