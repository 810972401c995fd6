"""Builds the error for a temporary storage failure, and counts it in a metric."""

from prometheus_client import Counter

from leitai_core.errors import Blame, LeitaiError

_CODES = (
    *("DATABASE_UNREACHABLE", "DATABASE_BUSY", "DISK_FAILED"),
    *("BUCKET_UNREACHABLE", "BUCKET_MISSING", "BUCKET_REFUSED"),
)
_FAILURES = Counter("leitai_storage_failures", "Uses of storage that failed, by code.", ["code"])
_BY_CODE = {code: _FAILURES.labels(code) for code in _CODES}


def outage(code: str, message: str) -> LeitaiError:
    _BY_CODE[code].inc()
    return LeitaiError(code, message, Blame.UNREACHABLE)
