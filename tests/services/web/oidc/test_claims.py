import pytest

from leitai_core.errors import LeitaiError
from leitai_web.oidc.claims import GOOGLE, person_from
from leitai_web.settings import Oidc

ENTRA = "https://login.microsoftonline.com/a-tenant/v2.0"
OTHER = "https://id.example"
FAY = {"sub": "1", "email": "Fay@Uni.example"}


@pytest.mark.parametrize(
    ("issuer", "claims", "email"),
    [
        (OTHER, {"email_verified": True}, "fay@uni.example"),
        (OTHER, {"email_verified": "true"}, "fay@uni.example"),
        (OTHER, {"email_verified": "false"}, ""),
        (OTHER, {}, ""),
        (OTHER, {"xms_edov": True}, ""),
        (OTHER, {"email_verified": True, "email": "fay"}, ""),
        (OTHER, {"email_verified": True, "email": "fay@uni.example@home.example"}, ""),
        (OTHER, {"email_verified": True, "email": "\N{KELVIN SIGN}ay@uni.example"}, ""),
        (ENTRA, {}, ""),
        (ENTRA, {"xms_edov": False}, ""),
        (ENTRA, {"xms_edov": True}, "fay@uni.example"),
        (GOOGLE, {"email_verified": True}, ""),
        (GOOGLE, {"email_verified": True, "hd": "uni.example"}, "fay@uni.example"),
        (GOOGLE, {"email_verified": True, "email": "fay@gmail.com"}, "fay@gmail.com"),
    ],
)
def test_an_address_counts_only_if_its_provider_vouches_for_it(issuer, claims, email):
    assert person_from(FAY | claims, Oidc(issuer, "id", "secret")).email == email


@pytest.mark.parametrize(
    "claims",
    [
        {"email_verified": False},
        {"email": "fay@cs.uni.example"},
        {"email": "fay@otheruni.example"},
        {"email": "fay@uni.example.org"},
        {"email": None},
    ],
)
def test_a_domain_needs_a_verified_address_at_exactly_that_domain(claims):
    oidc, verified = Oidc(OTHER, "id", "secret", ("UNI.example",)), FAY | {"email_verified": True}
    assert person_from(verified, oidc).email == "fay@uni.example"
    with pytest.raises(LeitaiError, match="needs an address at uni"):
        person_from(verified | claims, oidc)
