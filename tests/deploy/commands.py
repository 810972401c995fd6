"""What the command line makes of a container's arguments and variables."""

import typer

from leitai_cli.main import build_app


def unread(arguments, variables):
    """The `LEITAI_` variables that the command has no use for. A wrong argument is an error."""
    command, rest = typer.main.get_command(build_app()), list(arguments)
    while rest and rest[0] in getattr(command, "commands", ()):
        command = command.commands[rest.pop(0)]
    assert not hasattr(command, "commands"), f"{arguments} is no whole command"
    flags = {flag for parameter in command.params for flag in parameter.opts}
    assert {each for each in rest if each.startswith("-")} <= flags
    read = {parameter.envvar for parameter in command.params} | {"LEITAI_HOME"}
    if arguments[0] == "cartridge":
        # These have no flag for it. The test of the whole chart shows that it is read.
        read.add("LEITAI_SERVICE_TLS")
    return {name for name in variables if name.startswith("LEITAI_")} - read
