"""What a check can find, and how each thing is mended."""

from dataclasses import dataclass

from leitai_runner.models.faults import REMEDIES

_FAULTS = {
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
}


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    case: str
    tick: int | None = None
    own_remedy: str | None = None
    """In place of its code's, when more is known of the cause."""

    @property
    def is_fault(self) -> bool:
        return self.code in _FAULTS

    @property
    def remedy(self) -> str:
        return self.own_remedy or (_FAULTS | _WARNINGS)[self.code]
