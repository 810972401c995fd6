import httpx
import pytest

from leitai_cli.serve.all_in_one import variables_for
from leitai_core.errors import LeitaiError
from leitai_web.settings import Oidc

WHOLE = {"issuer": "https://id.example", "client_id": "ladder", "client_secret": "hush"}


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"issuer": ""}, "needs --oidc-issuer"),
        ({"client_id": "", "client_secret": ""}, "--oidc-client-id and LEITAI_OIDC_CLIENT_SECRET"),
        ({"issuer": "http://id.example"}, "must be https"),
        ({"issuer": "http://127.0.0.1.example"}, "must be https"),
        ({"issuer": "id.example"}, "must be https"),
        ({"issuer": "https://id.example:port"}, "cannot be an issuer"),
        ({"issuer": "https://id.example/.well-known/openid-configuration"}, "cannot be an issuer"),
        ({"domains": ("@uni.example",)}, "cannot be a domain"),
        ({"label": "x" * 25}, "fit on a button"),
    ],
)
def test_bad_settings_are_refused_with_a_remedy(given, said):
    with pytest.raises(LeitaiError, match=said):
        Oidc(**WHOLE | given)


def test_the_secret_is_for_the_site_alone():
    variables = {"LEITAI_OIDC_CLIENT_SECRET": "hush", "LEITAI_TOKEN": "t"}
    assert variables_for("web", variables) == variables
    assert variables_for("runner", variables) == {"LEITAI_TOKEN": "t"}
    assert "hush" not in repr(Oidc(**WHOLE))


@pytest.mark.slow
async def test_the_command_takes_flags_and_variables(leitai, arena, provider):
    leitai.variables |= {"LEITAI_OIDC_CLIENT_SECRET": "hush", "LEITAI_TOKEN": "t"}
    peers = ("--ladder", arena.address, "--registry", arena.registry_address)
    web = leitai.serve("web", *peers, "--oidc-issuer", provider.issuer, "--oidc-client-id", "ours")
    async with httpx.AsyncClient(trust_env=False, verify=False) as client:
        begun = await client.get(f"{web.addresses['site']}/sign-in/oidc", timeout=60)
    assert begun.headers["location"].startswith(provider.issuer)
    assert httpx.URL(begun.headers["location"]).params["client_id"] == "ours"
