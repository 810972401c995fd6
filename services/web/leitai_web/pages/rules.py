"""Renders a game's rules, and finds the files of its release that they link to."""

import functools
import urllib.parse
from dataclasses import dataclass

from markupsafe import Markup

from leitai_web.pages.markdown import render_markdown


@dataclass(frozen=True)
class Rules:
    html: Markup
    contents: list[tuple[str, str]]
    """The id and the text of each main heading."""
    linked: set[str]
    """The files of the release that it links to."""


@functools.lru_cache(16)
def rendered(text: str, files: frozenset[str], files_at: str) -> Rules:
    linked = set()

    def address_of(target: str) -> str | None:
        if (path := target.removeprefix("./")) not in files:
            return None
        linked.add(path)
        return f"{files_at}/{urllib.parse.quote(path)}"

    # The prefix keeps a heading's id apart from those of the page around it.
    document = render_markdown(text, "rules-", address_of)
    return Rules(document.html, document.contents, linked)
