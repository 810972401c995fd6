"""Runs a bot through every script of a check, and collects the findings in a report."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median

from leitai.v1 import seat_pb2 as pb
from leitai_core.bot_log import HINT
from leitai_core.game.release import Release
from leitai_core.models.faults import logged_fault
from leitai_core.models.folder import PROBE
from leitai_runner.bots.program import Program
from leitai_runner.check.findings import (
    Finding,
    reword_for_model,
    reword_for_python,
    with_python_remedy,
)
from leitai_runner.check.metered_run import MeteredRun
from leitai_runner.check.rules import Rules
from leitai_runner.check.script_run import CheckRun
from leitai_runner.check.scripts import Script, scripts
from leitai_runner.check.wall_clock_run import WallClockRun
from leitai_runner.confinement import Confinement
from leitai_runner.diagnosis.causes import overrun_of
from leitai_runner.diagnosis.remedies import remedy_for
from leitai_runner.fake_referee import open_fake_referee
from leitai_runner.metered.group import MeteredGroup
from leitai_runner.metered.host import MeteredHost
from leitai_runner.processes.bot_group import BotGroup, log_path
from leitai_runner.processes.bot_process import Exit
from leitai_runner.sandbox.plan import OUT_OF_MEMORY

_EXIT_CODES = ("CRASHED", "BAD_EXIT")


@dataclass
class Report:
    findings: dict[str, Finding] = field(default_factory=dict)
    """The first finding with each code."""
    turn_ms: list[float] = field(default_factory=list)
    last_lines: list[str] = field(default_factory=list)
    """The end of the bot's log in the first run that had a finding."""
    last_exit: Exit | None = None

    @property
    def ok(self) -> bool:
        return not any(each.is_fault for each in self.findings.values())

    def add(self, program: Program, finding: Finding) -> None:
        """Add a finding, replacing any other with its code."""
        if program.python_file:
            finding = with_python_remedy(finding)
        self.findings[finding.code] = finding


async def check_bot(
    checked: Program,
    release: Release,
    limits: pb.Start,
    logs: Path | None,
    notify: Callable[[str], None],
    host: Confinement | MeteredHost | None = None,
) -> Report:
    """Check a bot, stopping at the first run with a fault. `limits` has the three time limits."""
    report, rules = Report(), Rules(release)
    has_acted = had_effect = False
    for program, script in _runs(checked, release, limits):
        notify(script.name)
        says_ready = "NEVER_READY" not in report.findings
        run, ended, log = await _play(program, script, rules, logs, host, says_ready)
        ended.check_fault()
        report.last_exit = ended
        has_acted |= run.has_acted
        had_effect |= run.had_effect
        run.findings = [
            replace(each, own_remedy=remedy_for(program, ended, sandboxed=bool(host)))
            if each.code in (*_EXIT_CODES, ended.stop)
            else each
            for each in run.findings
        ]
        if ended.breach and ended.breach.startswith(OUT_OF_MEMORY) and not ended.stop:
            # The run's other findings are consequences of this.
            run.findings = [Finding("OUT_OF_MEMORY", f"It was killed: {ended.how}.", script.name)]
        elif program.is_model:
            run.findings = reword_for_model(run.findings, log, script.name)
        elif program.python_file:
            run.findings = reword_for_python(run.findings, log, script.name)
        if HINT in log and not program.python_file:
            stray = Finding("STRAY_OUTPUT", "It printed a line that is no message.", script.name)
            run.findings.append(stray)
        # A model's last lines would only repeat its fault.
        if run.findings and not report.last_lines and not (program.is_model and logged_fault(log)):
            report.last_lines = ended.last_lines
        for finding in run.findings:
            report.findings.setdefault(finding.code, finding)
        report.turn_ms += run.turn_ms
        if len(run.turn_ms) > 2 and (median_ms := median(run.turn_ms)) > limits.turn_ms:
            message = f"It usually takes {median_ms:,.0f} ms, and a turn has {limits.turn_ms:,}."
            code = "MODEL_TOO_SLOW" if program.is_model else "TOO_SLOW"
            if program.python_file and (overrun := overrun_of(log.splitlines())):
                message = f"{overrun}. {message}"
            report.add(program, Finding(code, message, script.name))
            report.findings.pop("USES_BANK", None)
        if not report.ok:
            break
    # Only a warning: there are few views, and a first upload may do nothing yet.
    if report.ok and not has_acted and not checked.is_idle:
        message = f"It never acts: all its {len(report.turn_ms):,} answers were empty."
        report.add(checked, Finding("NEVER_ACTS", message, "every case"))
    elif report.ok and has_acted and not had_effect:
        message = "It acts to no effect: the game would refuse all that it sent."
        report.add(checked, Finding("ALL_REFUSED", message, "every case"))
    return report


async def _play(
    program: Program,
    script: Script,
    rules: Rules,
    logs: Path | None,
    host: Confinement | MeteredHost | None,
    says_ready: bool,
) -> tuple[CheckRun, Exit, str]:
    """Run the bot through a script, and return the run, the bot's exit and its log."""
    run: CheckRun
    if isinstance(host, MeteredHost):
        async with MeteredGroup([program], logs, host) as metered:
            run = MeteredRun(script, rules, metered.bots[0])
            await run.run(says_ready=says_ready)
            [ended] = await metered.end(script.end)
            return run, ended, metered.bots[0].log.decode(errors="replace")
    serving = host.fake_referee() if host else open_fake_referee()
    async with BotGroup([program], logs, host) as group, serving as referee:
        bot = group.start(0, referee.address, referee.ticket)
        referee.exited = bot.exited
        await bot.settle()
        run = WallClockRun(script, rules, referee, bot)
        await run.run(says_ready=says_ready)
        [ended] = await group.stop(seconds=0)
        return run, ended, log_path(group.logs, 0).read_text("utf-8", "replace")


def _runs(program: Program, release: Release, limits: pb.Start) -> list[tuple[Program, Script]]:
    if not program.is_model:
        return [(program, script) for script in scripts(release, limits)]
    # For a model, the protocol's edge cases would test only Leitai's player. The probe comes last,
    # so that a fault is reported on a real view if it shows on one.
    *first, last = scripts(release, limits, odd=False)
    probing = replace(program, command=[*program.command, PROBE])
    return [*((program, script) for script in first), (probing, last)]
