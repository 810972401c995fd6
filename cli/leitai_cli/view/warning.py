"""Checks a replay as `leitai verify` does, and words the warning that its page shows."""

from leitai_core.errors import LeitaiError
from leitai_core.match.replay import ReplayFile
from leitai_core.match.verify import find_faults
from leitai_core.match.wave import Invoke
from leitai_core.text import plain

_MAX_FAULT_LENGTH = 200


def signature_warning(file: ReplayFile) -> str:
    """Return a warning if the signature is missing or does not hold. Any key will do."""
    if file.signature is None:
        return "This replay has no signature, so it may have been altered."
    if not file.is_signed():
        return "This replay was altered: it was changed after the referee signed it."
    return ""


async def replay_warning(file: ReplayFile, invoke: Invoke) -> str:
    """Return a warning about the signature, and about any record that no match could have left."""
    unsigned = signature_warning(file)
    try:
        faults = await find_faults(file, invoke)
    except LeitaiError as error:
        return f"This replay may have been altered: it cannot be played again ({error.code})."
    # The signature's fault is the last.
    if not (others := faults[:-1] if unsigned else faults):
        return unsigned
    fault = plain(others[0])[:_MAX_FAULT_LENGTH]
    opening = unsigned or "This replay was altered, although it is signed."
    return f"{opening} It does not play again as recorded ({fault})."
