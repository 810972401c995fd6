"""The error that refuses a bot through its own fault, with a cause and a remedy for its author."""

from leitai_core.errors import LeitaiError


class RejectionError(LeitaiError):
    """A fault of the bot. Its author sees the message, so it must name no path of the host."""

    def __init__(self, code: str, cause: str, remedy: str) -> None:
        super().__init__(code, f"{cause} {remedy}")
        self.cause = cause
        self.remedy = remedy


def reject_bot(cause: str, remedy: str) -> RejectionError:
    return RejectionError("BAD_BOT", cause, remedy)
