"""The error type that users are shown and that services send each other, with a stable code."""

import enum


class Blame(enum.Enum):
    """The category of an error. It decides the gRPC status and the exit code."""

    INPUT = enum.auto()
    """The request can never succeed as it is."""
    MISSING = enum.auto()
    """The request names something that does not exist."""
    FORBIDDEN = enum.auto()
    """The caller lacks permission, or is not signed in."""
    TOO_OFTEN = enum.auto()
    """The caller has hit a rate limit or a quota, and may retry later."""
    CARTRIDGE = enum.auto()
    """The game is at fault, so a retry would fail too."""
    UNREACHABLE = enum.auto()
    """A service is unreachable or overloaded. The caller may retry later."""
    PLATFORM = enum.auto()


class LeitaiError(Exception):
    """A failure with a stable `code` and a `message` that names its cause and remedy."""

    is_long = False
    """Whether to keep the message's line breaks, as in a compiler's output."""

    def __init__(self, code: str, message: str, blame: Blame = Blame.INPUT) -> None:
        super().__init__(f"{message} ({code})")
        self.code = code
        self.message = message
        self.blame = blame


class CartridgeError(LeitaiError):
    """An error that a cartridge chose to return, with a code of its own."""

    def __init__(self, code: str, message: str, *, caller_input: bool) -> None:
        super().__init__(code, message, Blame.INPUT if caller_input else Blame.CARTRIDGE)
        self.caller_input = caller_input
