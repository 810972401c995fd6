"""Says which extra to install, when a part that few need is missing."""

import contextlib
from collections.abc import Iterator

from leitai_core.errors import LeitaiError


@contextlib.contextmanager
def needing_extra(extra: str, what: str) -> Iterator[None]:
    """Around the imports that `what` needs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise LeitaiError(
            "EXTRA_MISSING",
            f"{what} needs the package {error.name}. Install Leitai with its `{extra}` extra: "
            f"pip install '.[{extra}]' in a clone.",
        ) from None
