"""A model's author wrote no program, so what a check finds is put in terms of the model."""

from dataclasses import replace

from leitai_runner.check.findings import Finding
from leitai_runner.models.faults import logged_fault

_OF_TIME = {"TOO_SLOW", "NO_ANSWER", "UNFLUSHED", "NEVER_READY", "SLOW_START"}
"""Our player answers all that it is sent, and at once, unless the model keeps it."""


def in_a_models_terms(findings: list[Finding], log: str, case: str) -> list[Finding]:
    if fault := logged_fault(log):
        return [Finding(fault.code, fault.cause, case, findings[-1].tick if findings else None)]
    return [_too_slow(each) if each.code in _OF_TIME else each for each in findings]


def _too_slow(finding: Finding) -> Finding:
    message = {
        "TOO_SLOW": finding.message,
        "NEVER_READY": "It did not load within the start-up allowance.",
        "SLOW_START": "It did not load within the start-up allowance.",
    }.get(finding.code, "It gave no answer in the turn, nor for seconds after.")
    return replace(finding, code="MODEL_TOO_SLOW", message=message)
