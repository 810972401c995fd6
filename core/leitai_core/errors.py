"""The one family of errors that users are shown, and that crosses between services."""

import enum


class Blame(enum.Enum):
    """Who has to act on an error. It decides the gRPC status and the exit code."""

    INPUT = enum.auto()
    """The request can never succeed as it is."""
    MISSING = enum.auto()
    """The request names something that is not there."""
    FORBIDDEN = enum.auto()
    """The caller may not do this, or has not said who they are."""
    TOO_OFTEN = enum.auto()
    """The caller has used up an allowance. Later will do."""
    CARTRIDGE = enum.auto()
    """The game is at fault, and would be again."""
    UNREACHABLE = enum.auto()
    """A service could not be reached or is full. Later may do."""
    PLATFORM = enum.auto()


class LeitaiError(Exception):
    """A failure with a stable `code` and a `message` that names its cause and remedy."""

    is_long = False
    """Its line breaks are meant, as in what a compiler said."""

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
