"""What a form sent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus

from leitai_web.refusals import HttpError, bad_request
from leitai_web.visit import NUMBER

_LONGEST_QUOTE = 200


@dataclass
class Typed:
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
        """The fields called `prefix`:KEY, by their keys."""
        parts = ((name.partition(":"), text) for name, text in self.texts.items())
        return {key: text for (start, _, key), text in parts if start == prefix}

    def edits(self, saved: Mapping[str, str], labels: Mapping[str, str]) -> dict[str, str]:
        """The fields that were changed on the page, so that an old tab undoes nothing newer.

        Each comes with "was:NAME", the value that the page showed. One that has since been saved
        as something else is a conflict.
        """
        shown = {**saved, **self.prefixed("was")}
        edits = {it: self[it] for it in saved if it in self.texts and self[it] != shown[it]}
        conflicts = [
            f"“{labels[name]}” to “{saved[name][:_LONGEST_QUOTE]}”"
            for name, text in edits.items()
            if saved[name] not in (shown[name], text)
        ]
        if conflicts:
            raise conflict(
                f"Nothing was saved: since you opened this page, someone changed "
                f"{' and '.join(conflicts)}. Save again to put yours in its place."
            )
        return {name: text for name, text in edits.items() if text != saved[name]}

    def to_send_again(self) -> dict[str, str]:
        """Without what belongs to the page that sent them."""
        return {name: text for name, text in self.texts.items() if name not in ("proof", "once")}


def conflict(message: str) -> HttpError:
    return HttpError(HTTPStatus.CONFLICT, "EDIT_CONFLICT", message)
