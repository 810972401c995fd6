"""What a real Prometheus makes of a fleet that has been playing matches."""

import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.faults.fleet import until
from tests.support.command import ROOT
from tests.support.prometheus import alerts, dashboard, promtool

_THRESHOLD = re.compile(r"\s[<>] [\d.]+\s*$")
_SELECTOR = re.compile(r"\b(?:leitai_\w+|process_\w+|up\b)(?:\{[^}]*\})?")
_NOT_HERE = "leitai_runner_pod_start_seconds"
"""These runners start no pods, so its quantiles are not numbers."""
_WORD = r"[A-Za-z_]+"
_LABELS = {
    **dict.fromkeys(
        ("active", "cause", "code", "kind", "outcome", "reason", "state", "then"), _WORD
    ),
    "label": r"[a-z-]+",
    "le": r"[\d.e+-]+|\+Inf",
    "route": r"[A-Z]+ (/api/v1)?\D*",
    "status": r"\d{3}",
}
"""None can hold a number or a digest, and so none can name a match, a version or a process."""


def visit_the_site(fleet):
    for path in ("/", "/matches/1", "/matches/2", "/nowhere/3", "/api/v1/seasons/1"):
        fleet.http.get(f"http://{fleet.web.address}{path}")


def play_in_real_time(fleet):
    """Beside the ladder, since one of the bots misses its turns."""
    late = fleet.leitai.bot("late.py", "time.sleep(0.2)")
    limits = ("--realtime", "--tick-ms=50", "--max-turns=20", "--startup-ms=120000")
    fleet.leitai("play", "ants", "random", late, *limits, "--referee", fleet.referees[0].address)


def every_service_is_scraped(fleet, prometheus):
    def scraped():
        found = _query(prometheus, 'up{job=~".*leitai.*"} == 1')
        return {each["metric"]["instance"] for each in found}

    until(lambda: scraped() == {each.metrics for each in fleet.replicas})
    assert _query(prometheus, "max_over_time(leitai_referee_matches_running[1h]) > 0")
    until(lambda: _query(prometheus, "sum(leitai_referee_tick_lateness_seconds_count) > 0"))


def every_panel_has_data(fleet, prometheus):
    targets = [target for panel in dashboard()["panels"] for target in panel.get("targets", ())]
    assert targets
    for target in targets:
        query = target["expr"].replace("$__rate_interval", "1h").replace("$namespace", "arena")
        _require_data(prometheus, query, target.get("legendFormat", ""))


def every_alert_has_data(fleet, prometheus):
    for rule in alerts():
        query, thresholds = _THRESHOLD.subn("", rule["expr"])
        assert thresholds == 1, f"{rule['alert']} does not end with its threshold"
        # What happened only once may be long ago by now.
        query = re.sub(r"\[\d+m\]", "[1h]", query)
        _require_data(prometheus, query, "{{namespace}}" + rule["annotations"]["summary"])
    loaded = [rule for group in prometheus("rules")["groups"] for rule in group["rules"]]
    assert [rule["health"] for rule in loaded] == ["ok"] * len(alerts())


def a_renamed_metric_or_label_would_be_noticed(fleet, prometheus):
    for query, caption in [
        ("leitai_ladder_clock_on or up", ""),
        ('max(leitai_ladder_jobs{status="queued"})', ""),
        ("max by (status) (leitai_ladder_jobs)", "{{status}}"),
    ]:
        with pytest.raises(AssertionError):
            _require_data(prometheus, query, caption)


def metrics_are_conventional_and_bounded(fleet, prometheus):
    for each in fleet.replicas:
        promtool("check", "metrics", given=each.scrape())
        for family in _our_families(each):
            for name, value in (pair for it in family.samples for pair in it.labels.items()):
                assert re.fullmatch(_LABELS[name], value), (family.name, name, value)


def the_manual_lists_every_metric(fleet, prometheus):
    shown = {
        family.name + ("_total" if family.type == "counter" else "")
        for each in fleet.replicas
        for family in _our_families(each)
    }
    assert (
        set(re.findall(r"`(leitai_\w+)`", (ROOT / "docs/operators/monitoring.md").read_text()))
        == shown
    )


CHECKS = [
    every_service_is_scraped,
    every_panel_has_data,
    every_alert_has_data,
    a_renamed_metric_or_label_would_be_noticed,
    metrics_are_conventional_and_bounded,
    the_manual_lists_every_metric,
]


def _require_data(prometheus, query, caption):
    found = _query(prometheus, query)
    assert found, query
    assert _NOT_HERE in query or any(each["value"][1] != "NaN" for each in found), query
    # Grouping by a label that has gone is no error, and nor is an empty side of an `or`.
    for label in re.findall(r"\{\{ ?(?:\$labels\.)?(\w+) ?\}\}", caption):
        assert all(label in each["metric"] for each in found), (label, query)
    for selector in _SELECTOR.findall(query):
        assert _query(prometheus, f"count_over_time({selector}[1h])"), selector


def _query(prometheus, query):
    return prometheus("query", query=query)["result"]


def _our_families(replica):
    families = text_string_to_metric_families(replica.scrape())
    return [each for each in families if each.name.startswith("leitai_")]
