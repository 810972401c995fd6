"""Sets up a service's log, as text or JSON lines, and tags each line with its match."""

import contextlib
import contextvars
import datetime
import json
import logging
from collections.abc import Iterator

_match_id: contextvars.ContextVar[str | None] = contextvars.ContextVar("match_id", default=None)


@contextlib.contextmanager
def about_match(match_id: str) -> Iterator[None]:
    """Tag everything that is logged in the block, and in the tasks that it starts."""
    before = _match_id.set(match_id)
    try:
        yield
    finally:
        _match_id.reset(before)


def start_log(service: str, *, as_json: bool) -> None:
    handler = logging.StreamHandler()
    text = logging.Formatter("%(asctime)s %(levelname)s %(message)s")
    handler.setFormatter(_JsonLines(service) if as_json else text)
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("alembic").setLevel(logging.WARNING)


class _JsonLines(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.datetime.fromtimestamp(record.created, datetime.UTC)
        fields = {
            "time": time.isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": record.getMessage(),
            "match_id": _match_id.get(),
            "traceback": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps({name: value for name, value in fields.items() if value is not None})
