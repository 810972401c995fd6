"""The alert rules on made-up series. tests/faults tries them, and the dashboard, on real ones."""

import json
import re
from pathlib import Path

import pytest
import yaml

from tests.support.command import ROOT
from tests.support.prometheus import ALERTS, alerts, promtool

# All as text, or 0x60 would be a number.
CASES = yaml.load(Path(__file__).with_name("alert_cases.yaml").read_text(), yaml.BaseLoader)


def unit_test(rule, series, expected):
    return {
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "alert_rule_test": [
            {"eval_time": "60m", "alertname": rule["alert"], "exp_alerts": expected}
        ],
    }


def firing(rule, labels):
    def filled(text):
        return re.sub(r"\{\{ \$labels\.(\w+) \}\}", lambda found: labels[found[1]], text)

    annotations = {name: filled(text) for name, text in rule["annotations"].items()}
    return {"exp_labels": rule["labels"] | labels, "exp_annotations": annotations}


def test_every_alert_has_its_cases_its_advice_and_its_line_in_the_manual():
    names = [rule["alert"] for rule in alerts()]
    assert list(CASES) == names
    assert all(case["fires"] and case["quiet"] for case in CASES.values())
    assert (
        re.findall(r"`(Leitai\w+)`", (ROOT / "docs/operators/monitoring.md").read_text()) == names
    )
    for rule in alerts():
        assert set(rule["annotations"]) == {"summary", "description"}
        assert rule["labels"]["severity"] in ("warning", "critical")


@pytest.mark.slow
def test_each_alert_fires_when_it_should_and_only_then(tmp_path):
    tests = []
    for rule in alerts():
        case = CASES[rule["alert"]]
        alert = firing(rule, case.get("labels", {}))
        tests += [unit_test(rule, series, [alert]) for series in case["fires"]]
        tests += [unit_test(rule, series, []) for series in case["quiet"]]
    (tmp_path / "tests.yaml").write_text(json.dumps({"rule_files": [str(ALERTS)], "tests": tests}))
    promtool("check", "rules", "--lint-fatal", ALERTS)
    promtool("test", "rules", tmp_path / "tests.yaml")
