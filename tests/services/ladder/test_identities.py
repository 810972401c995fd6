import pytest

from leitai_common.storage.location import Storage
from leitai_core.errors import LeitaiError
from tests.support.ladder import open_ladder

ISSUER = "https://id.example"


@pytest.fixture
async def arena(tmp_path):
    """With no game, since it opens sooner."""
    async with open_ladder(Storage(tmp_path), games=()) as opened:
        yield opened


async def sign_in(arena, subject, caller="", issuer=ISSUER, **fields):
    """Gives the account."""
    done = await arena.call("SignInExternally", caller, issuer=issuer, subject=subject, **fields)
    return (await arena.call("GetSite", done.session)).account


async def refusal(*arguments, **fields):
    with pytest.raises(LeitaiError) as raised:
        await sign_in(*arguments, **fields)
    return raised.value.code


async def test_a_new_account_is_named_by_a_verified_address_or_else_a_free_name(arena):
    assert await refusal(arena, "") == "BAD_REQUEST"
    assert await refusal(arena, "0", email="fay@uni.example") == "NO_ACCOUNT"
    for subject, (email, username, name) in enumerate(
        [
            ("fay@uni.example", "fay", "fay@uni.example"),
            ("", "fay@uni.example", "fay"),
            ("", "Admin", "admin2"),
            ("", "???", "entrant"),
            (f"{'g' * 64}@uni.example", "Gus Lee", "gus.lee"),
        ]
    ):
        made = await sign_in(arena, str(subject), email=email, username=username)
        assert (made.name, made.has_identity, made.has_password) == (name, True, False)
        assert (await sign_in(arena, str(subject))).id == made.id
    assert await refusal(arena, "0", issuer="https://other.example") == "NO_ACCOUNT"


async def test_an_address_claims_only_an_account_that_nobody_has(arena):
    roster = b"email\ngus@uni.example\nboss@uni.example\nhal@uni.example\n"
    await arena.sign_up("fay@uni.example")
    rows = (await arena.call("ImportRoster", arena.admin, csv=roster)).rows
    ids = {it.name: it.id for it in (await arena.call("ListAccounts", arena.admin)).accounts}
    await arena.call("UpdateAccount", arena.admin, account_id=ids["boss@uni.example"], admin=True)
    await arena.call("UpdateAccount", arena.admin, account_id=ids["hal@uni.example"], disabled=True)

    assert (await sign_in(arena, "gus", email="gus@uni.example")).id == ids["gus@uni.example"]
    with pytest.raises(LeitaiError) as raised:
        await arena.call("CheckCode", code=rows[0].code)
    assert raised.value.code == "BAD_CODE"
    for name in ("fay", "gus", "boss"):
        assert await refusal(arena, "other", email=f"{name}@uni.example") == "NAME_TAKEN"
    assert await refusal(arena, "other", email="hal@uni.example") == "ACCOUNT_DISABLED"
    assert await refusal(arena, "other") == "NO_ACCOUNT"


async def test_only_a_reset_or_a_new_provider_replaces_an_identity(arena):
    session = await arena.sign_up("fay")
    account = await sign_in(arena, "1", session)
    assert await refusal(arena, "2", session) == "ALREADY_CONNECTED"
    assert await refusal(arena, "1", arena.admin) == "IDENTITY_TAKEN"
    assert (await sign_in(arena, "2", session, "https://new.example")).id == account.id
    await arena.call("ResetPassword", arena.admin, account_id=account.id)
    assert await refusal(arena, "2", issuer="https://new.example") == "NO_ACCOUNT"
