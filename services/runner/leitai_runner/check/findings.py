"""The faults and warnings that a check can find, with remedies worded for each kind of bot."""

from dataclasses import dataclass, replace

from leitai._bot import RETURN_IGNORED
from leitai_core.models.faults import REMEDIES, logged_fault
from leitai_runner.diagnosis.causes import overrun_of
from leitai_runner.diagnosis.metered_remedies import STOP_REMEDIES

_FAULTS = {
    **STOP_REMEDIES,
    "CRASHED": "Its last lines should say why. It must run until it is sent `end`.",
    "OUT_OF_MEMORY": "Use less. What it writes in /tmp counts too.",
    "NEVER_JOINED": "Dial LEITAI_ADDRESS at once, and send `join` with LEITAI_TICKET. For a "
    "program that speaks JSON lines, write stdio: and not grpc:.",
    "SLOW_START": "Do less before `ready`, and compile in a build step.",
    "UNFLUSHED": "End each message with a newline and flush it: print(..., flush=True) in Python, "
    "std::endl in C++, Flush() in Go, flush() in Rust and Java.",
    "NO_ANSWER": "Answer every observation with one action, on one line, and flush it. Read input "
    "a line at a time, and ignore messages that you do not know.",
    "TOO_SLOW": "Keep to the observation's deadline, and do heavy work once, before `ready`.",
    "WRONG_TICK": "Copy `tick` from the observation, and answer each only once. Ticks count from "
    "0, and may skip.",
    "MALFORMED_ACTION": "The game's page shows what an action is. In JSON, send "
    '{"t": "act", "tick": N, "actions": ACTION}.',
    "ILLEGAL_MOVE": "In this game that loses the match. Choose from the view's `legal`.",
    "NO_MOVE": "In this game that loses the match. On every turn, send one of the view's `legal`.",
    **REMEDIES,
}
_WARNINGS = {
    "NEVER_READY": 'Answer `start` with {"t": "ready"}, or each match waits out the allowance.',
    "USES_BANK": "In real time there is no bank, and such a turn is lost.",
    "STRAY_OUTPUT": "Standard output is for messages. Print to standard error.",
    "BAD_EXIT": "Exit with code 0 on `end`, whose lists are empty if the match was void.",
    "NEVER_ACTS": "The game's page shows what an action is. Return one from the function for a "
    'tick, or in JSON lines send it as "actions".',
    "RETURN_IGNORED": "Give the action to g.act(), or use the helper's orders.",
    "NOT_LEGAL": "Choose from the view's `legal`.",
    "ORDERS_REFUSED": "The game's page says what each reason means. The views of a check skip "
    "ticks, so an order from what the bot remembers may be refused only here.",
    "ALL_REFUSED": "Compare what it sent with an action on the game's page.",
}
_MODEL_TIMING_CODES = {"TOO_SLOW", "NO_ANSWER", "UNFLUSHED", "NEVER_READY", "SLOW_START"}
"""The model player answers at once unless the model delays it, so these all mean a slow model."""
_MODEL_FAILURE_CODES = ("MALFORMED_ACTION", "CRASHED")
"""How the model player's failed turn, and its failure to load, appear to a referee."""
_START_UP_CODES = ("NEVER_JOINED", "NEVER_READY", "SLOW_START")
_SILENCE_CODES = ("NO_ANSWER", "UNFLUSHED")
"""The SDK answers at once unless the bot's code delays it, so these mean a slow Python bot."""
_PYTHON_REMEDIES = {
    "CRASHED": "Mend that. Its last lines have the details.",
    "SLOW_START": "Do less at import and in on_start. Put training, and whatever else is not for "
    'a match, under `if __name__ == "__main__":`.',
    "TOO_SLOW": "Return from on_tick within g.deadline_ms. Look for a loop that never ends, and "
    "do heavy work once, in on_start.",
    "MALFORMED_ACTION": "The game's page shows what an action is. Give one to g.act().",
    "NO_MOVE": "In this game that loses the match. On every turn, give g.act() one of "
    'g.view["legal"].',
    "BAD_EXIT": "Let on_end return, also when the result's lists are empty, as they are if the "
    "match was void. Start threads with daemon=True.",
    "NEVER_ACTS": "Give the action to g.act(), or use the helper's orders. The value that on_tick "
    "returns is ignored.",
}


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    case: str
    tick: int | None = None
    own_remedy: str | None = None
    """Replaces the code's usual remedy, when more is known about the cause."""

    @property
    def is_fault(self) -> bool:
        return self.code in _FAULTS

    @property
    def remedy(self) -> str:
        return self.own_remedy or (_FAULTS | _WARNINGS)[self.code]


def reword_for_model(findings: list[Finding], log: str, case: str) -> list[Finding]:
    """Restate findings in terms of the model, since its author wrote no program."""
    if fault := logged_fault(log):
        ticks = (each.tick for each in findings if each.code in _MODEL_FAILURE_CODES)
        return [Finding(fault.code, fault.cause, case, next(ticks, None))]
    return [_too_slow(each) if each.code in _MODEL_TIMING_CODES else each for each in findings]


def _too_slow(finding: Finding) -> Finding:
    message = {
        "TOO_SLOW": finding.message,
        "NEVER_READY": "It did not load within the start-up allowance.",
        "SLOW_START": "It did not load within the start-up allowance.",
    }.get(finding.code, "It gave no answer in the turn, nor for seconds after.")
    return replace(finding, code="MODEL_TOO_SLOW", message=message)


def reword_for_python(findings: list[Finding], log: str, case: str) -> list[Finding]:
    """Restate findings in terms of the bot's own code, since the SDK speaks the protocol for it."""
    lines = log.splitlines()
    if any(each.code in _START_UP_CODES for each in findings):
        # A turn missed during a slow start-up is only a consequence.
        findings = [each for each in findings if each.code not in (*_SILENCE_CODES, "TOO_SLOW")]
    result = [with_python_remedy(_reworded(each, lines)) for each in findings]
    if RETURN_IGNORED in log:
        result.append(Finding("RETURN_IGNORED", "The value that on_tick returns is ignored.", case))
    return result


def with_python_remedy(finding: Finding) -> Finding:
    return replace(finding, own_remedy=finding.own_remedy or _PYTHON_REMEDIES.get(finding.code))


def _reworded(finding: Finding, lines: list[str]) -> Finding:
    if finding.code == "NEVER_JOINED":
        message = "Start-up ran out of time while its file was being imported."
        return replace(finding, code="SLOW_START", message=message)
    if finding.code in _START_UP_CODES:
        message = _overrun("on_start", lines) or "Start-up ran out of time in on_start."
        return replace(finding, code="SLOW_START", message=message)
    where = _overrun(f"tick {finding.tick}", lines)
    if finding.code in _SILENCE_CODES:
        return replace(finding, code="TOO_SLOW", message=where or "The turn ran out of time.")
    if finding.code == "TOO_SLOW":
        return replace(finding, message=f"{where or 'The turn ran out of time.'} {finding.message}")
    return finding


def _overrun(what: str, lines: list[str]) -> str | None:
    found = overrun_of([line for line in lines if f": {what} ran out" in line])
    return found and f"{found}."
