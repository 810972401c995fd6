import socket
from urllib.parse import unquote

from leitai.v1.accounts_pb2 import SignInExternallyRequest
from leitai_web.api.routes import ROUTES
from leitai_web.settings import Rates
from tests.services.web.oidc.provider import SECRET
from tests.services.web.oidc.signing_in import Visitor
from tests.services.web.visiting import Page, open_site


def refusal(response, status):
    assert response.status_code == status
    assert "leitai_session" not in response.headers.get("set-cookie", "")
    return Page(response).text


async def test_another_replica_finishes_a_sign_in_with_pkce(arena, site, provider):
    fay = Visitor(site, provider)
    url = await fay.begin(next="/seasons/1/upload")
    async with open_site(arena, oidc=provider.settings(), public_url=site.url) as fay.site:
        done = await fay.get(await provider.answer(url, "fay", name="Fay Wren"))
    fay.site = site
    assert done.headers["location"] == "/seasons/1/upload"
    assert not [name for name in fay.cookies if "oidc" in name]
    assert url.params["code_challenge_method"] == "S256"

    account = Page(await fay.get("/account"))
    assert "fay@uni.example (Fay Wren)" in account.text
    assert f"leitai login {site.url} --token-stdin" in account.text
    assert not [name for name in account.fields if "password" in name]

    again = Visitor(site, provider)
    done = await again.sign_in("fay", {"next": "//elsewhere.example"}, email="new@uni.example")
    assert (done.headers["location"], await again.name()) == ("/entries", "fay@uni.example")


async def test_tabs_reloads_and_denials_each_get_a_clear_page(site, provider):
    fay, other = Visitor(site, provider), Visitor(site, provider)
    url = await fay.begin(next="/games")
    assert "was cancelled" in refusal(await fay.get("/sign-in/oidc/callback?error=no_state"), 403)
    denied = await fay.get(await provider.answer(url))
    assert "was cancelled" in refusal(denied, 403)
    assert "/sign-in/oidc?next=/games" in map(unquote, Page(denied).links)
    assert "This sign-in is over" in refusal(await fay.get(await provider.answer(url, "fay")), 400)

    wrong_nonce = (await fay.begin()).copy_set_param("nonce", "another")
    assert "did not confirm" in refusal(
        await fay.get(await provider.answer(wrong_nonce, "fay")), 502
    )

    tabs = [await fay.begin(next=f"/entries/{n}") for n in range(7)]
    assert len([name for name in fay.cookies if "oidc" in name]) == 5
    first, second = [await provider.answer(url, "fay") for url in tabs[-2:]]
    assert "another browser" in refusal(await other.get(first), 400)
    assert (await fay.get(first)).headers["location"] == "/entries/5"
    assert (await fay.get(second)).headers["location"] == "/entries/6"
    reloaded = await fay.get((await fay.get(second)).headers["location"])
    assert "already signed in, as fay@uni.example" in Page(reloaded).text


async def test_passwords_work_while_the_provider_does_not(arena, provider, caplog):
    session = await arena.sign_up("fay")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        for issuer, said in {
            f"http://127.0.0.1:{unanswered.getsockname()[1]}": "is not answering",
            f"{provider.issuer}/": "did not confirm",
        }.items():
            async with open_site(arena, oidc=provider.settings(issuer=issuer)) as site:
                assert said in refusal(await site.get("/sign-in/oidc"), 502)
                assert said in refusal(await site.post("/account/oidc", session), 502)
                signed_in = await site.post("/sign-in", name="fay", password="correct horse")
                assert signed_in.status_code == 303
    async with open_site(arena, oidc=provider.settings(client_secret=f"not-{SECRET}")) as site:
        assert "did not confirm" in refusal(await Visitor(site, provider).sign_in("fay"), 502)
    assert "invalid_client" in caplog.text
    assert f"The issuer '{provider.issuer}' of the server metadata" in caplog.text
    assert SECRET not in caplog.text


async def test_the_policy_of_sign_up_holds(arena, site, provider):
    await arena.call("UpdateSite", arena.admin, site={"sign_up": "invitation", "rules": "Be kind."})
    fay, gus = Visitor(site, provider), Visitor(site, provider)
    assert "needs an invitation" in refusal(await fay.sign_in("fay"), 403)
    invited = {"invitation": (await arena.call("CreateInvitation", arena.admin)).code}
    link = f"/sign-in/oidc?invitation={invited['invitation']}"
    assert link in Page(await fay.get(f"/sign-up?invitation={invited['invitation']}")).links
    assert (await fay.sign_in("fay", invited)).headers["location"] == "/rules"
    assert (await gus.sign_in("gus", invited)).is_client_error

    await arena.call("UpdateSite", arena.admin, site={"sign_up": "closed"})
    await arena.call("ImportRoster", arena.admin, csv=b"email\nGus@uni.example\n")
    assert "takes no sign-ups" in refusal(await gus.sign_in("hal"), 403)
    assert "takes no sign-ups" in refusal(await gus.sign_in("gus", email_verified=False), 403)
    assert (await gus.sign_in("gus")).headers["location"] == "/rules"
    assert await gus.name() == "Gus@uni.example"


async def test_only_new_accounts_at_the_domain_spend_the_limit_on_sign_ups(arena, provider):
    oidc = provider.settings(domains=("uni.example",))
    async with open_site(arena, oidc=oidc, rates=Rates(sign_ups=1)) as site:
        visitor = Visitor(site, provider)
        outsider = await visitor.sign_in("hal", email="hal@home.example")
        assert "needs an address at uni.example" in refusal(outsider, 403)
        assert (await visitor.sign_in("fay")).status_code == 303
        assert "Too many accounts" in refusal(await visitor.sign_in("gus"), 429)
        assert (await visitor.sign_in("fay")).status_code == 303


async def test_only_the_form_connects_an_identity_and_only_to_its_session(arena, site, provider):
    session = await arena.sign_up("owner")
    passer_by = Visitor(site, provider, session)
    await passer_by.sign_in("fay")
    assert await passer_by.name() == "fay@uni.example"
    assert (await site.post("/account/oidc", session, proof="wrong")).status_code == 403

    changed = Visitor(site, provider, session)
    url = await changed.begin_connecting()
    changed.cookies.set("leitai_session", arena.admin, "127.0.0.1")
    assert "nothing was connected" in refusal(
        await changed.get(await provider.answer(url, "gus")), 403
    )
    for each in (session, arena.admin):
        assert not (await arena.call("GetSite", each)).account.has_identity

    owner, later = Visitor(site, provider, session), Visitor(site, provider)
    assert "belongs to the account fay@uni.example" in refusal(await owner.connect("fay"), 403)
    assert (await owner.connect("gus")).headers["location"] == "/account"
    assert "connected to another identity" in refusal(await owner.connect("hal"), 403)
    await later.sign_in("gus")
    assert await later.name() == "owner"


async def test_a_verified_address_names_the_account_wherever_it_is_sent(site, provider):
    visitor = Visitor(site, provider)
    await visitor.sign_in("fay", email_verified=False)
    assert await visitor.name() == "fay"
    await visitor.sign_in("gus", userinfo_only=True)
    assert await visitor.name() == "gus@uni.example"


def test_the_api_cannot_vouch_for_an_identity():
    kinds = {getattr(route.handler, "message_type", None) for route in ROUTES}
    assert len(kinds) > 1
    assert SignInExternallyRequest not in kinds
