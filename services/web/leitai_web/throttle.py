"""Counts requests and guesses, in this process's memory."""

import collections
import contextlib
import ipaddress
import math
import time
import unicodedata
from collections.abc import Iterator
from http import HTTPStatus

from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from leitai_core.digests import digest_of
from leitai_web.refusals import HttpError
from leitai_web.settings import Rates

UPLOADS_AT_ONCE = 3
"""For one account."""


class Throttle:
    def __init__(self, rates: Rates) -> None:
        self._counts = FixedWindowRateLimiter(MemoryStorage())
        self._address = RateLimitItemPerMinute(rates.address_requests, namespace="address")
        self._caller = RateLimitItemPerMinute(rates.caller_requests, namespace="caller")
        self._sign_ins = RateLimitItemPerMinute(rates.sign_ins, namespace="sign-ins")
        self._guesses = RateLimitItemPerMinute(rates.wrong_passwords, namespace="guesses")
        self._one_guess = RateLimitItemPerMinute(1, namespace="one-guess")
        self._sign_ups = RateLimitItemPerHour(rates.sign_ups, namespace="sign-ups")
        # A sign-in asks the provider as it begins, and again as it ends.
        self._provider = RateLimitItemPerMinute(2 * rates.sign_ins, namespace="provider")
        self._uploads = collections.Counter[int]()

    def request(self, address: str, credential: str) -> None:
        """One caller's runaway script is stopped before it spends what its address shares."""
        network, why = _network(address), "There have been too many requests from your address."
        self._check(self._address, network, why)
        if credential:
            caller = digest_of(credential.encode())
            self._spend(self._caller, caller, "You have made too many requests.")
        self._spend(self._address, network, why)

    @contextlib.contextmanager
    def signing_in(self, address: str, name: str | None) -> Iterator[None]:
        """A try is counted as it begins, so that many at once gain nothing.

        Once a name's tries are spent, each address still has one, so that a stranger elsewhere
        cannot lock its owner out.
        """
        network = _network(address)
        self._spend(self._sign_ins, network, "There have been too many tries from your address.")
        if name is None:
            yield
            return
        name = _however_spelled(name)
        here = f"{name} {network}"
        is_first_here = self._counts.hit(self._one_guess, here)
        if not self._counts.hit(self._guesses, name) and not is_first_here:
            raise self._refusal(self._one_guess, here, "There have been too many wrong passwords.")
        yield
        self._counts.clear(self._one_guess, here)

    def asking_provider(self, address: str) -> None:
        why = "There have been too many tries from your address."
        self._spend(self._provider, _network(address), why)

    @contextlib.contextmanager
    def signing_up(self, address: str) -> Iterator[None]:
        with self.making_account(address), self.signing_in(address, None):
            yield

    @contextlib.contextmanager
    def making_account(self, address: str) -> Iterator[None]:
        """Only accounts that are made count, so that a class's typing slips cost nothing."""
        network = _network(address)
        self._check(self._sign_ups, network, "Too many accounts have been made from your address.")
        yield
        self._counts.hit(self._sign_ups, network)

    @contextlib.contextmanager
    def uploading(self, account_id: int) -> Iterator[None]:
        if self._uploads[account_id] >= UPLOADS_AT_ONCE:
            raise _too_often(f"You have {UPLOADS_AT_ONCE} uploads under way.", 10)
        self._uploads[account_id] += 1
        try:
            yield
        finally:
            self._uploads -= collections.Counter([account_id])

    def _check(self, limit: RateLimitItem, key: str, why: str) -> None:
        if not self._counts.test(limit, key):
            raise self._refusal(limit, key, why)

    def _spend(self, limit: RateLimitItem, key: str, why: str) -> None:
        if not self._counts.hit(limit, key):
            raise self._refusal(limit, key, why)

    def _refusal(self, limit: RateLimitItem, key: str, why: str) -> HttpError:
        ends = self._counts.get_window_stats(limit, key).reset_time
        return _too_often(why, max(2, math.ceil(ends - time.time())))


def _too_often(why: str, seconds: int) -> HttpError:
    wait = f"{seconds} seconds" if seconds < 120 else f"{math.ceil(seconds / 60)} minutes"
    message = f"{why} Try again in {wait}."
    return HttpError(HTTPStatus.TOO_MANY_REQUESTS, "TOO_OFTEN", message, seconds)


def _however_spelled(name: str) -> str:
    """All the spellings that the ladder takes for one name share its tries."""
    visible = "".join(each for each in name if unicodedata.category(each) != "Cf")
    folded = unicodedata.normalize("NFKC", visible).casefold().replace("\u2019", "'")
    return digest_of("".join(folded.split()).encode())


def _network(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
