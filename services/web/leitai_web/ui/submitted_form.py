"""The fields and file of a submitted form, with parsing and detection of conflicting edits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus

from leitai_web.context import NUMBER
from leitai_web.errors import HttpError, bad_request

_MAX_QUOTE_LENGTH = 200


@dataclass
class SubmittedForm:
    texts: dict[str, str] = field(default_factory=dict)
    file_name: str = ""
    file: bytes = b""

    def __getitem__(self, name: str) -> str:
        return self.texts.get(name, "")

    def number(self, name: str, label: str) -> int:
        if not NUMBER.fullmatch(text := self[name].strip() or "0"):
            raise bad_request(f"“{label}” must be a whole number, of at most nine digits.")
        return int(text)

    def choice(self, name: str) -> bool | None:
        return {"yes": True, "no": False}.get(self[name])

    def prefixed(self, prefix: str) -> dict[str, str]:
        """Return the fields called `prefix`:KEY, by their keys."""
        parts = ((name.partition(":"), text) for name, text in self.texts.items())
        return {key: text for (start, _, key), text in parts if start == prefix}

    def edits(self, saved: Mapping[str, str], labels: Mapping[str, str]) -> dict[str, str]:
        """Return only the fields that were changed on the page, so an old tab undoes nothing.

        Each comes with "was:NAME", the value that the page showed. One that has since been saved as
        something else is a conflict.
        """
        shown = {**saved, **self.prefixed("was")}
        edits = {it: self[it] for it in saved if it in self.texts and self[it] != shown[it]}
        conflicts = [
            f"“{labels[name]}” to “{saved[name][:_MAX_QUOTE_LENGTH]}”"
            for name, text in edits.items()
            if saved[name] not in (shown[name], text)
        ]
        if conflicts:
            raise conflict(
                f"Nothing was saved: since you opened this page, someone changed "
                f"{' and '.join(conflicts)}. Save again to put yours in its place."
            )
        return {name: text for name, text in edits.items() if text != saved[name]}

    def fields_to_resend(self) -> dict[str, str]:
        """Return the fields without the CSRF token and the idempotency key of their page."""
        return {name: text for name, text in self.texts.items() if name not in ("proof", "once")}


def conflict(message: str) -> HttpError:
    return HttpError(HTTPStatus.CONFLICT, "EDIT_CONFLICT", message)
