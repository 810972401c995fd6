"""Why a bot is refused."""

from leitai_common.errors import LeitaiError


class RejectionError(LeitaiError):
    """The bot is at fault. Its author is shown this, so it names no path of the host."""

    def __init__(self, code: str, cause: str, remedy: str) -> None:
        super().__init__(code, f"{cause} {remedy}")
        self.cause = cause
        self.remedy = remedy


def as_rejection(error: LeitaiError, code: str | None = None) -> RejectionError:
    """Of an error whose last sentence is its remedy."""
    cause, stop, remedy = error.message.rpartition(". ")
    if not stop:
        return RejectionError(code or error.code, error.message, "Mend it and try again.")
    return RejectionError(code or error.code, f"{cause}.", remedy)


def out_of_memory(who: str, how: str) -> RejectionError:
    return RejectionError(
        "OUT_OF_MEMORY",
        f"{who} was killed: {how}.",
        "Use less. Files in /tmp count too, and `leitai check --sandbox` has the same watch.",
    )
