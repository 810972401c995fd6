"""Turns the platform's errors into HTTP statuses, with messages that are safe to show."""

import logging
from http import HTTPStatus

from leitai_core.errors import Blame, LeitaiError

_log = logging.getLogger(__name__)
_STATUS = {
    Blame.INPUT: HTTPStatus.BAD_REQUEST,
    Blame.MISSING: HTTPStatus.NOT_FOUND,
    Blame.FORBIDDEN: HTTPStatus.FORBIDDEN,
    Blame.TOO_OFTEN: HTTPStatus.TOO_MANY_REQUESTS,
    Blame.CARTRIDGE: HTTPStatus.BAD_GATEWAY,
}
_LADDER_RETRY_SECONDS = 600
"""A guess, since the ladder does not say when a quota resets."""
_DOWN_RETRY_SECONDS = 10


class HttpError(LeitaiError):
    """An error with an HTTP status, and a message that is safe to show to anyone."""

    def __init__(self, status: int, code: str, message: str, retry_after: int = 0) -> None:
        super().__init__(code, message)
        self.status = status
        self.headers = {"Retry-After": str(retry_after)} if retry_after else {}


def http_error(error: Exception) -> HttpError:
    """Convert any exception. Internal details, such as a service's address, go only to the log."""
    if isinstance(error, HttpError):
        return error
    if not isinstance(error, LeitaiError) or error.blame is Blame.PLATFORM:
        _log.error("A request failed", exc_info=error)
        message = "Something went wrong on our side. Try again, and tell the organiser if it lasts."
        return HttpError(HTTPStatus.INTERNAL_SERVER_ERROR, "SERVICE_FAILED", message)
    if error.blame is Blame.UNREACHABLE or error.code in ("TOKEN_REFUSED", "WRONG_SERVICE"):
        _log.warning("%s", error)
        status = HTTPStatus.SERVICE_UNAVAILABLE
        message = "The ladder is not answering just now. Try again in a minute."
        return HttpError(status, "SERVICE_UNREACHABLE", message, _DOWN_RETRY_SECONDS)
    is_unknown = error.code in ("SIGN_IN_NEEDED", "WRONG_PASSWORD")
    status = HTTPStatus.UNAUTHORIZED if is_unknown else _STATUS[error.blame]
    wait = _LADDER_RETRY_SECONDS if error.blame is Blame.TOO_OFTEN else 0
    return HttpError(status, error.code, error.message, wait)


def bad_request(message: str) -> HttpError:
    return HttpError(HTTPStatus.BAD_REQUEST, "BAD_REQUEST", message)


def forbidden(code: str, message: str) -> HttpError:
    return HttpError(HTTPStatus.FORBIDDEN, code, message)


def not_found(message: str = "There is nothing at this address. Check it.") -> HttpError:
    return HttpError(HTTPStatus.NOT_FOUND, "NOT_FOUND", message)
