"""The SDK speaks the protocol for a Python bot, so findings are put in terms of the bot's code."""

from dataclasses import replace

from leitai._bot import RETURN_IGNORED
from leitai_runner.check.findings import Finding
from leitai_runner.diagnosis.causes import overrun_of

_OF_START_UP = ("NEVER_JOINED", "NEVER_READY", "SLOW_START")
_OF_SILENCE = ("NO_ANSWER", "UNFLUSHED")
"""The SDK answers all that it is sent, and at once, unless the bot's code keeps it."""
_REMEDIES = {
    "CRASHED": "Mend that. Its last lines have the details.",
    "SLOW_START": "Do less at import and in on_start. Put training, and whatever else is not for "
    'a match, under `if __name__ == "__main__":`.',
    "TOO_SLOW": "Return from on_tick within g.deadline_ms. Look for a loop that never ends, and "
    "do heavy work once, in on_start.",
    "MALFORMED_ACTION": "The game's page shows what an action is. Give one to g.act().",
    "BAD_EXIT": "Let on_end return, also when the result's lists are empty, as they are if the "
    "match was void. Start threads with daemon=True.",
    "NEVER_ACTS": "Give the action to g.act(), or use the helper's orders. The value that on_tick "
    "returns is ignored.",
}


def in_pythons_terms(findings: list[Finding], log: str, case: str) -> list[Finding]:
    lines = log.splitlines()
    if any(each.code in _OF_START_UP for each in findings):
        # A turn that was missed meanwhile only follows from this.
        findings = [each for each in findings if each.code not in (*_OF_SILENCE, "TOO_SLOW")]
    told = [with_python_remedy(_reworded(each, lines)) for each in findings]
    if RETURN_IGNORED in log:
        told.append(Finding("RETURN_IGNORED", "The value that on_tick returns is ignored.", case))
    return told


def with_python_remedy(finding: Finding) -> Finding:
    return replace(finding, own_remedy=finding.own_remedy or _REMEDIES.get(finding.code))


def _reworded(finding: Finding, lines: list[str]) -> Finding:
    if finding.code == "NEVER_JOINED":
        message = "Start-up ran out of time while its file was being imported."
        return replace(finding, code="SLOW_START", message=message)
    if finding.code in _OF_START_UP:
        message = _overrun("on_start", lines) or "Start-up ran out of time in on_start."
        return replace(finding, code="SLOW_START", message=message)
    where = _overrun(f"tick {finding.tick}", lines)
    if finding.code in _OF_SILENCE:
        return replace(finding, code="TOO_SLOW", message=where or "The turn ran out of time.")
    if finding.code == "TOO_SLOW":
        return replace(finding, message=f"{where or 'The turn ran out of time.'} {finding.message}")
    return finding


def _overrun(what: str, lines: list[str]) -> str | None:
    found = overrun_of([line for line in lines if f": {what} ran out" in line])
    return found and f"{found}."
