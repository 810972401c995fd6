"""Rate limits on requests, sign-ins, sign-ups, uploads and sockets, counted in this process."""

import collections
import contextlib
import ipaddress
import math
import time
import unicodedata
from collections.abc import Iterator
from http import HTTPStatus
from typing import TypeVar

from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from leitai_core.digests import digest_of
from leitai_web.errors import HttpError
from leitai_web.settings import Rates

_K = TypeVar("_K")
UPLOADS_AT_ONCE = 3
"""The most uploads that one account may have in progress."""
SOCKETS_AT_ONCE = 4
"""The most pages that one session may have connected to a seat."""


class Throttle:
    def __init__(self, rates: Rates) -> None:
        self._counts = FixedWindowRateLimiter(MemoryStorage())
        self._address = RateLimitItemPerMinute(rates.address_requests, namespace="address")
        self._caller = RateLimitItemPerMinute(rates.caller_requests, namespace="caller")
        self._sign_ins = RateLimitItemPerMinute(rates.sign_ins, namespace="sign-ins")
        self._guesses = RateLimitItemPerMinute(rates.wrong_passwords, namespace="guesses")
        self._one_guess = RateLimitItemPerMinute(1, namespace="one-guess")
        self._sign_ups = RateLimitItemPerHour(rates.sign_ups, namespace="sign-ups")
        # A sign-in calls the provider twice: as it begins, and as it ends.
        self._provider = RateLimitItemPerMinute(2 * rates.sign_ins, namespace="provider")
        self._uploads = collections.Counter[int]()
        self._sockets = collections.Counter[str]()

    def request(self, address: str, credential: str) -> None:
        """Count a request, the caller's limit first, so one script cannot use up its address's."""
        network, reason = _network(address), "There have been too many requests from your address."
        self._check(self._address, network, reason)
        if credential:
            caller = digest_of(credential.encode())
            self._spend(self._caller, caller, "You have made too many requests.")
        self._spend(self._address, network, reason)

    @contextlib.contextmanager
    def signing_in(self, address: str, name: str | None) -> Iterator[None]:
        """Count a password attempt as it begins, so that parallel attempts gain nothing.

        Once a name's attempts are spent, each address still has one, so that a stranger elsewhere
        cannot lock its owner out.
        """
        network = _network(address)
        self._spend(self._sign_ins, network, "There have been too many tries from your address.")
        if name is None:
            yield
            return
        name = _name_key(name)
        here = f"{name} {network}"
        is_first_here = self._counts.hit(self._one_guess, here)
        if not self._counts.hit(self._guesses, name) and not is_first_here:
            reason = "There have been too many wrong passwords."
            raise self._limit_error(self._one_guess, here, reason)
        yield
        self._counts.clear(self._one_guess, here)

    def asking_provider(self, address: str) -> None:
        reason = "There have been too many tries from your address."
        self._spend(self._provider, _network(address), reason)

    @contextlib.contextmanager
    def signing_up(self, address: str) -> Iterator[None]:
        with self.making_account(address), self.signing_in(address, None):
            yield

    @contextlib.contextmanager
    def making_account(self, address: str) -> Iterator[None]:
        """Count a sign-up only if it succeeds, so that a class's typing mistakes cost nothing."""
        network = _network(address)
        self._check(self._sign_ups, network, "Too many accounts have been made from your address.")
        yield
        self._counts.hit(self._sign_ups, network)

    def uploading(self, account_id: int) -> contextlib.AbstractContextManager[None]:
        reason = f"You have {UPLOADS_AT_ONCE} uploads under way."
        return _at_most(UPLOADS_AT_ONCE, self._uploads, account_id, reason)

    def playing(self, credential: str) -> contextlib.AbstractContextManager[None]:
        reason = f"You have this game open in {SOCKETS_AT_ONCE} other tabs."
        return _at_most(SOCKETS_AT_ONCE, self._sockets, digest_of(credential.encode()), reason)

    def _check(self, limit: RateLimitItem, key: str, reason: str) -> None:
        if not self._counts.test(limit, key):
            raise self._limit_error(limit, key, reason)

    def _spend(self, limit: RateLimitItem, key: str, reason: str) -> None:
        if not self._counts.hit(limit, key):
            raise self._limit_error(limit, key, reason)

    def _limit_error(self, limit: RateLimitItem, key: str, reason: str) -> HttpError:
        ends = self._counts.get_window_stats(limit, key).reset_time
        return _too_often(reason, max(2, math.ceil(ends - time.time())))


@contextlib.contextmanager
def _at_most(limit: int, counts: collections.Counter[_K], key: _K, reason: str) -> Iterator[None]:
    if counts[key] >= limit:
        raise _too_often(reason, 10)
    counts[key] += 1
    try:
        yield
    finally:
        counts -= collections.Counter([key])


def _too_often(reason: str, seconds: int) -> HttpError:
    wait = f"{seconds} seconds" if seconds < 120 else f"{math.ceil(seconds / 60)} minutes"
    message = f"{reason} Try again in {wait}."
    return HttpError(HTTPStatus.TOO_MANY_REQUESTS, "TOO_OFTEN", message, seconds)


def _name_key(name: str) -> str:
    """Return one key for all the spellings that the ladder treats as the same name."""
    visible = "".join(each for each in name if unicodedata.category(each) != "Cf")
    folded = unicodedata.normalize("NFKC", visible).casefold().replace("\u2019", "'")
    return digest_of("".join(folded.split()).encode())


def _network(address: str) -> str:
    """Return the key to limit an address by: its /64 for IPv6, since one customer has them all."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
