"""Renders untrusted Markdown, such as a game's rules, as HTML. Raw HTML in it is escaped."""

import functools
import re
import urllib.parse
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Document:
    title: str
    """The text of its opening heading, which `html` leaves out."""
    html: Markup
    contents: list[tuple[str, str]]
    """The id and the text of each main heading."""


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


def render_markdown(
    text: str, id_prefix: str, resolve_link: Callable[[str], str | None]
) -> Document:
    """Render a document. `resolve_link` gives each relative link's URL, or None for plain text."""
    tokens, title = _MARKDOWN.parse(text), ""
    if tokens and tokens[0].tag == "h1":
        title = _text_of(tokens[1])
        del tokens[:3]
    contents = []
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        # Drop a table's alignment, since the content security policy forbids inline styles.
        token.attrs.pop("style", None)
        if token.tag == "h1":
            token.tag = "h2"
        if token.type == "heading_open" and after:
            token.attrs["id"] = anchor = id_prefix + _anchor(_text_of(after))
            if token.tag == "h2":
                contents.append((anchor, _text_of(after)))
        for link in (each for each in token.children or () if each.type == "link_open"):
            target = str(link.attrs.pop("href"))
            if target.startswith("#"):
                link.attrs["href"] = f"#{id_prefix}{_anchor(urllib.parse.unquote(target))}"
            elif is_external(target):
                link.attrs |= {"href": target, "rel": "nofollow noreferrer"}
            elif address := resolve_link(urllib.parse.unquote(target)):
                link.attrs["href"] = address
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Document(title, Markup(html), contents)


def is_external(target: str) -> bool:
    return target.startswith(("https://", "http://"))


def _text_of(inline: Token) -> str:
    return "".join(each.content for each in inline.children or ())


def _anchor(title: str) -> str:
    """Make a heading's id as GitHub does."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


@dataclass(frozen=True)
class Rules(Document):
    linked: set[str]
    """The files of the release that it links to."""


@functools.lru_cache(16)
def render_rules(text: str, files: frozenset[str], files_at: str) -> Rules:
    """Render a game's rules, and find which of its release's `files` they link to."""
    linked = set()

    def resolve_link(target: str) -> str | None:
        if (path := target.removeprefix("./")) not in files:
            return None
        linked.add(path)
        return f"{files_at}/{urllib.parse.quote(path)}"

    # The prefix keeps a heading's id apart from those of the page around it.
    document = render_markdown(text, "rules-", resolve_link)
    return Rules(document.title, document.html, document.contents, linked)
