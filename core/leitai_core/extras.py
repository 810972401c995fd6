"""Turns a missing optional dependency into an error that names the extra to install."""

import contextlib
from collections.abc import Iterator

from leitai_core.errors import LeitaiError


@contextlib.contextmanager
def needing_extra(extra: str, what: str) -> Iterator[None]:
    """Wrap the imports that the feature `what` needs from the package extra `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise LeitaiError(
            "EXTRA_MISSING",
            f"{what} needs the package {error.name}. Install Leitai with its `{extra}` extra: "
            f"pip install '.[{extra}]' in a clone.",
        ) from None
