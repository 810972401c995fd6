"""Why a bot is refused."""

from leitai_core.errors import LeitaiError


class RejectionError(LeitaiError):
    """The bot is at fault. Its author is shown this, so it names no path of the host."""

    def __init__(self, code: str, cause: str, remedy: str) -> None:
        super().__init__(code, f"{cause} {remedy}")
        self.cause = cause
        self.remedy = remedy
