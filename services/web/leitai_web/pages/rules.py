"""A game's rules, from Markdown to HTML. Their author is trusted with no markup of their own."""

import functools
import re
import urllib.parse
from collections.abc import Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Rules:
    html: Markup
    contents: list[tuple[str, str]]
    """The id and the text of each main heading."""
    linked: set[str]
    """The files of the release that it links to."""


class _Renderer(RendererHTML):
    def html_inline(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        return str(escape(_COMMENT.sub("", tokens[idx].content)))

    def html_block(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        return self.html_inline(tokens, idx)

    def image(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        return str(escape(tokens[idx].content))

    def table_open(self, *_: object) -> str:
        return '<div class="scroll" tabindex="0"><table>'

    def table_close(self, *_: object) -> str:
        return "</table></div>"


_MARKDOWN = MarkdownIt("commonmark", renderer_cls=_Renderer).enable("table")


@functools.lru_cache(16)
def rendered(text: str, files: frozenset[str], files_at: str) -> Rules:
    tokens = _MARKDOWN.parse(text)
    if tokens and tokens[0].tag == "h1":
        del tokens[:3]
    contents, linked = [], set()
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        # A table's alignment would be an inline style.
        token.attrs.pop("style", None)
        if token.tag == "h1":
            token.tag = "h2"
        if token.type == "heading_open" and after:
            title = "".join(each.content for each in after.children or ())
            token.attrs["id"] = anchor = _anchor(title)
            if token.tag == "h2":
                contents.append((anchor, title))
        for link in (each for each in token.children or () if each.type == "link_open"):
            target = str(link.attrs.pop("href"))
            if target.startswith("#"):
                link.attrs["href"] = f"#{_anchor(urllib.parse.unquote(target))}"
            elif is_outside(target):
                link.attrs |= {"href": target, "rel": "nofollow noreferrer"}
            elif (path := urllib.parse.unquote(target).removeprefix("./")) in files:
                link.attrs["href"] = f"{files_at}/{urllib.parse.quote(path)}"
                linked.add(path)
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Rules(Markup(html), contents, linked)


def is_outside(target: str) -> bool:
    return target.startswith(("https://", "http://"))


def _anchor(title: str) -> str:
    """As GitHub makes them, and with a prefix, so that none is an id of the page's own."""
    return "rules-" + re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
