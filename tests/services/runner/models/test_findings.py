from leitai_runner.check.findings import Finding
from leitai_runner.check.of_models import in_a_models_terms


def test_a_model_that_never_loads_or_never_answers_is_too_slow_and_a_crash_is_a_crash():
    seen = [Finding(code, "…", "case", 3) for code in ("NEVER_READY", "NO_ANSWER", "CRASHED")]
    told = in_a_models_terms(seen, "model fault: no code of ours (BAD_EXIT)\n", "case")
    assert [(each.code, each.is_fault, each.message[:15]) for each in told] == [
        ("MODEL_TOO_SLOW", True, "It did not load"),
        ("MODEL_TOO_SLOW", True, "It gave no answ"),
        ("CRASHED", True, "…"),
    ]
