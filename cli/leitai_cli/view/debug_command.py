"""`leitai debug`: runs a bot on a replay's views, and reports where it acts differently."""

import json
from typing import Annotated

from leitai_cli.options import BotName, MeteredFlag, ReplayName, number
from leitai_cli.output import JsonFlag, counted, report, report_json

_LONGEST_ACTION = 2000


def debug(
    replay: ReplayName,
    bot: BotName,
    seat: Annotated[int, number("The seat whose views the bot is given.")],
    until: Annotated[int | None, number("Stop after this tick.")] = None,
    metered: MeteredFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Run a bot on a replay's views. With no deadline, it finds where the bot acts differently."""
    from leitai_cli.event_loop import run
    from leitai_cli.view.debug import debug_bot
    from leitai_core.system import commands

    found = run(debug_bot(replay, bot, seat, until, metered=metered, quiet=as_json))
    if as_json:
        return report_json(found)
    compared = counted(found.compared, "tick")
    if first := found.first_difference:
        watch = ["leitai", "view", replay, "--seat", str(seat), "--turn", str(first.tick)]
        report(
            f"It first acts differently on tick {first.tick}, and on {found.differences:,} of the "
            f"{compared} compared.",
            f"  then: {_format_action(first.recorded)}",
            f"  now:  {_format_action(first.now)}",
            f"To see that tick: {commands.join(watch)}",
        )
    elif found.compared:
        report(f"It acts as seat {seat} did on the {compared} compared.")
    else:
        report("No tick could be compared.")
    if found.missed:
        report(f"The seat had missed {counted(found.missed, 'tick')}, with nothing to compare.")
    if found.stopped:
        report(f"It stopped {found.stopped}.")
    return None


def _format_action(action: object) -> str:
    text = json.dumps(action, ensure_ascii=False)
    return text if len(text) <= _LONGEST_ACTION else f"{text[:_LONGEST_ACTION]}… (--json has all)"
