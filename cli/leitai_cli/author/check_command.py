"""`leitai check`: runs a bot on sample views and edge cases, and reports its faults."""

from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli import options
from leitai_cli.options import number
from leitai_cli.output import EXIT_FAULT_FOUND, JsonFlag, counted, report, report_json, say

if TYPE_CHECKING:
    from leitai_runner.check.check_bot import Report

_USELESS = {
    "NEVER_ACTS": "passes, but never acts",
    "ALL_REFUSED": "passes, but all that it does is refused",
}


def check(
    game: options.GameName,
    bot: options.BotName,
    turn_ms: Annotated[int | None, number("The time for each turn.", least=1)] = None,
    time_bank_ms: Annotated[int | None, number("Extra time for slow turns.")] = None,
    startup_ms: Annotated[int | None, number("The time to get ready.", least=1)] = None,
    metered: options.MeteredFlag = False,
    sandbox: options.SandboxFlag = False,
    memory_mib: options.MemoryMib = None,
    runtimes: options.Runtimes = None,
    logs: options.Logs = None,
    as_json: JsonFlag = False,
) -> None:
    """Try a bot on real views and edge cases, and say what to mend."""
    from leitai.v1.seat_pb2 import Start
    from leitai_cli.event_loop import run
    from leitai_core.game.manifests import STARTUP_MS
    from leitai_core.local.catalogue import find_game
    from leitai_runner.bots.program import check_local
    from leitai_runner.check.check_bot import check_bot

    found = find_game(game)
    cartridge = found.release.cartridge
    builder = options.builder_from_flags(found, sandbox, runtimes, memory_mib, metered)
    program = check_local(builder.find(bot))
    limits = Start(
        turn_ms=turn_ms or cartridge.limits.turn_ms,
        time_bank_ms=cartridge.limits.time_bank_ms if time_bank_ms is None else time_bank_ms,
        startup_ms=startup_ms or STARTUP_MS,
    )

    def log(script: str) -> None:
        say(f"Trying: {script}")

    async def build_and_check() -> "Report":
        async with builder.build([program]) as ([built], confinement):
            return await check_bot(built, found.release, limits, logs, log, confinement)

    checked = run(build_and_check())
    if as_json:
        _report_json(checked)
    else:
        _report(program.name, checked, limits.turn_ms)
    if not checked.ok:
        raise typer.Exit(EXIT_FAULT_FOUND)


def _report_json(checked: "Report") -> None:
    keys = ("code", "message", "case", "tick", "remedy")
    findings = [
        (each.is_fault, {key: getattr(each, key) for key in keys})
        for each in checked.findings.values()
    ]
    report_json(
        {
            "ok": checked.ok,
            "faults": [each for is_fault, each in findings if is_fault],
            "warnings": [each for is_fault, each in findings if not is_fault],
            "views": len(checked.turn_ms),
            "slowest_ms": round(max(checked.turn_ms, default=0), 1),
            "last_lines": checked.last_lines,
        }
    )


def _report(name: str, checked: "Report", turn_ms: int) -> None:
    for each in sorted(checked.findings.values(), key=lambda each: not each.is_fault):
        where = each.case if each.tick is None else f"{each.case}, tick {each.tick}"
        kind = "fault" if each.is_fault else "warning"
        report(f"{kind}: {each.message} ({each.code}; {where})", f"  {each.remedy}")
    if checked.last_lines:
        report("Its last lines:", *(f"  {line}" for line in checked.last_lines))
    if checked.ok:
        buts = (text for code, text in _USELESS.items() if code in checked.findings)
        verdict = next(buts, "passes")
        report(
            f"{name} {verdict}. It answered {counted(len(checked.turn_ms), 'view')}, the "
            f"slowest in {max(checked.turn_ms, default=0):,.0f} ms of the {turn_ms:,} that a "
            "turn has."
        )
    else:
        report(f"{name} does not pass.")
