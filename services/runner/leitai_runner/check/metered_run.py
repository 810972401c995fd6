"""Plays one script of a check against a metered bot."""

from leitai.v1 import seat_pb2 as pb
from leitai.v1.referee_pb2 import MeteredReport
from leitai_runner.check.rules import Rules
from leitai_runner.check.script_run import CheckRun
from leitai_runner.check.scripts import Script
from leitai_runner.diagnosis.causes import cause_of
from leitai_runner.metered.bot import MeteredBot


class MeteredRun(CheckRun):
    def __init__(self, script: Script, rules: Rules, bot: MeteredBot) -> None:
        super().__init__(script, rules)
        self._bot = bot

    async def _start_up(self, says_ready: bool) -> None:
        start = self._script.start
        report = await self._call(pb.PlayResponse(start=start), start.startup_ms)
        if report.time_us > start.startup_ms * 1000:
            raise self._abort("SLOW_START", f"Its start-up took {report.time_us / 1000:,.0f} ms.")
        if not report.HasField("answer"):
            self._add_never_ready()

    async def _deliver(self, message: pb.PlayResponse) -> None:
        await self._call(message, self._allowed_ms)

    async def _ask(self, message: pb.PlayResponse) -> tuple[pb.PlayRequest, float]:
        report = await self._call(message, self._allowed_ms)
        if not report.HasField("answer"):
            raise self._silence((await self._bot.end(self._script.end)).HasField("answer"))
        return report.answer, report.time_us / 1000

    async def _end(self) -> None:
        await self._bot.end(self._script.end)
        if self._bot.exit and self._bot.exit.code:
            self._add("BAD_EXIT", f"After the end, {cause_of(self._bot.exit)}.")

    async def _call(self, message: pb.PlayResponse, allowed_ms: float) -> MeteredReport:
        report = await self._bot.call(message, round(allowed_ms * 1000))
        if self._bot.exit:
            raise self._crash(self._bot.exit)
        return report
