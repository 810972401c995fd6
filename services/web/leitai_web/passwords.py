"""The calls that take a password, under the same limits from a page and from the API."""

from leitai.v1 import accounts_pb2 as pb
from leitai_web.visit import Visit


async def sign_up(visit: Visit, request: pb.SignUpRequest) -> pb.SignUpResponse:
    with visit.shared.throttle.signing_up(visit.address):
        return await visit.ladder.ask(visit.ladder.accounts.SignUp, request)


async def sign_in(visit: Visit, request: pb.SignInRequest) -> pb.SignInResponse:
    with visit.shared.throttle.signing_in(visit.address, request.name):
        return await visit.ladder.ask(visit.ladder.accounts.SignIn, request)


async def delete_account(
    visit: Visit, request: pb.DeleteAccountRequest
) -> pb.DeleteAccountResponse:
    name = (await visit.greet()).account.name if request.password else ""
    with visit.shared.throttle.signing_in(visit.address, name or None):
        return await visit.ladder.ask(visit.ladder.accounts.DeleteAccount, request)


async def set_password(visit: Visit, request: pb.SetPasswordRequest) -> pb.SetPasswordResponse:
    name = None if request.code else (await visit.greet()).account.name or None
    with visit.shared.throttle.signing_in(visit.address, name):
        return await visit.ladder.ask(visit.ladder.accounts.SetPassword, request)
