import pytest

from tests.deploy.chart import CHART, LEAST, helm, render, variables
from tests.deploy.commands import unread
from tests.deploy.test_network_policies import allowed

OIDC = {"issuer": "https://id.example", "clientId": "ladder", "domains": ["a.example", "b.example"]}
WITH_OIDC = LEAST | {"oidc": OIDC}


def test_only_the_site_is_given_the_settings_and_the_secret():
    containers = {name: it for name, (it, _) in render(WITH_OIDC).containers().items()}
    web = containers.pop("web")
    assert unread(web["args"], variables(web)) == set()
    assert variables(web)["LEITAI_OIDC_DOMAIN"] == "a.example b.example"
    [secret] = (each for each in web["env"] if each["name"] == "LEITAI_OIDC_CLIENT_SECRET")
    assert secret["valueFrom"]["secretKeyRef"] == {"name": "leitai", "key": "oidc-client-secret"}
    assert "oidc" not in str(containers).lower()


def test_only_the_site_may_dial_the_provider():
    added = allowed(render(WITH_OIDC)) - allowed(render(LEAST))
    assert ("web", "internet", 443) in added
    assert {(source, port) for source, _, port in added} == {("web", 443)}


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"oidc": {"clientId": "ladder"}}, "Set both oidc.issuer and oidc.clientId"),
        ({"services": {"web": {"env": {"LEITAI_OIDC_CLIENT_SECRET": "x"}}}}, "of the Secret"),
    ],
)
def test_mistakes_are_refused_with_a_remedy(values, said):
    assert said in helm("template", "leitai", CHART, values=LEAST | values).stderr
