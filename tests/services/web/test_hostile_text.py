import base64
import csv
import io
import urllib.parse

import pytest

from leitai.v1.work_pb2 import Rejection
from leitai_web.files.spreadsheets import spreadsheet
from leitai_web.ui.markdown import render_rules
from tests.services.web.visiting import (
    Page,
    board_called,
    changed_game,
    duels_only,
    play,
    set_a_job_aside,
)
from tests.support.ladder import PASSWORD


def hostile(label):
    """It leaves an attribute, a title or a text area, if it can, and begins a formula."""
    return (
        f"=\"'></title><xss {label}>" if len(label) < 4 else f"=\"' xss=`</textarea><xss>`{label}"
    )


RULES = f"""# Title
## {hostile("heading")}
<script>alert(1)</script>

Inline <xss onclick=alert(1)> and <!-- a comment --> ![a picture](https://example.org/a.png)

[one](javascript:alert(1)) [two](data:text/html,x) [three](//example.org) [four](/sign-out)
<javascript:alert(1)> [five](https://example.org/"xss="1) [six](plugin.json "\\" xss=\\"")

```" xss="
</pre><xss>
```

| a |
| --: |
| <xss> |
"""
ABOUT = {
    "tagline": hostile("tagline"),
    "provenance": hostile("provenance"),
    "story": [hostile("story"), {"not": "text"}],
    "links": [
        {"label": hostile("label"), "href": 'https://example.org/" xss="'},
        {"label": "script", "href": "javascript:alert(1)"},
        7,
    ],
}


def assert_inert(response):
    """Gives what a person would read."""
    page, where = Page(response), response.request.url
    assert response.headers["content-type"].startswith("text/html"), where
    for tag, attributes in page.tags:
        assert "xss" not in (tag, *attributes), (where, tag, attributes)
        assert not any(name.startswith("on") or name == "style" for name in attributes), where
        if tag in ("script", "img", "iframe"):
            assert attributes["src"].startswith(("/static/", "/viewer")), where
    for link in page.links:
        assert link.startswith(("/", "#", "https://", "data:text/csv;")), (where, link)
        assert not link.startswith("//"), where
    return " ".join([page.text, *filter(None, page.fields.values())])


def cells(sheet):
    text = sheet.decode("utf-8-sig")
    return [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]


@pytest.mark.slow
async def test_what_people_and_games_write_is_inert_on_every_page(arena, site):
    admin = arena.admin
    await arena.call("MoveSeason", admin, season_id=1, state="closed")
    await arena.publish(changed_game({"rules.md": RULES.encode()}, about=ABOUT, version="<xss>"))
    named = {"name": hostile("season"), "about": hostile("season's about")}
    await arena.call("CreateSeason", admin, game="ants", settings=named)
    await duels_only(arena, 2)
    await arena.call("UpdateSite", admin, site={"title": hostile("t"), "about": hostile("site")})
    await arena.call("AddBoard", admin, season_id=2, board=board_called(hostile("b")), state="held")
    await arena.call("RenameTeam", admin, name=hostile("team"))
    await arena.call("CreateToken", admin, label=hostile("token"))
    version = await arena.enter(admin, hostile("e"), season_id=2)
    await arena.call("UpdateEntry", admin, entry_id=version.entry_id, about=hostile("about"))
    await play(arena, 3)
    upload = {"entry": hostile("e"), "file": ("<xss>.py", b"pass")}
    await site.post("/seasons/2/upload", admin, **upload)
    why = Rejection(code=hostile("c"), message=hostile("m"), remedy=hostile("r"))
    log = {"log": hostile("build log").encode()}
    await arena.report(await arena.claim(hostile("runner")), log, rejection=why)
    await set_a_job_aside(arena, admin, hostile("fault"), season_id=2)
    roster = io.StringIO()
    csv.writer(roster).writerows(
        [("name", "full name", hostile("column")), ("admin2", hostile("full name"))]
    )
    preview = await site.post("/admin/roster", admin, file=("r.csv", roster.getvalue().encode()))
    imported = await site.post("/admin/roster/import", admin, **Page(preview).fields)
    await arena.call("UpdateSite", admin, site={"rules": hostile("rules")})
    await arena.call("CreateAnnouncement", admin, text=hostile("news"))
    await arena.call("DisqualifyEntry", admin, entry_id=3, reason=hostile("reason"))

    read = assert_inert(preview) + assert_inert(imported)
    read += assert_inert(await site.post("/account/team/remove", admin, name=hostile("asked")))
    read += assert_inert(await site.post("/announcements", text=hostile("unsent")))
    query = urllib.parse.urlencode(dict.fromkeys(("search", "next", "entry", "page"), hostile("q")))
    waiting, visited = ["/", "/sign-in", "/sign-up", "/%3Cxss%3E"], {}
    while waiting:
        if (path := waiting.pop()) not in visited:
            visited[path] = response = await site.get(path, admin)
            assert response.status_code == (404 if path == "/%3Cxss%3E" else 200), path
            if "content-disposition" in response.headers:
                assert "sandbox" in response.headers["content-security-policy"]
                assert "html" not in response.headers["content-type"]
                continue
            read += assert_inert(response) + assert_inert(await site.get(f"{path}?{query}", admin))
            links = (urllib.parse.urlsplit(link) for link in Page(response).links)
            waiting += [link.path for link in links if link.path and not link.scheme]
            # Large, and the project's own.
            waiting = [it for it in waiting if not it.startswith(("/manual", "/install", "/api"))]
    failed = await site.post(f"/entries/{version.entry_id}", admin, name="", about=hostile("typed"))
    read += assert_inert(failed) + assert_inert(await site.post("/sign-up", name="<xss>`<xss>`"))
    assert_inert(await site.get("/welcome/%22%3E%3Cxss%3E"))

    labels = ["season", "season's about", "t", "site", "b", "team", "token", "e", "about", "c", "m"]
    labels += ["r", "build log", "fault", "full name", "q", "typed"]
    labels += ["column", "rules", "news", "reason", "asked", "unsent"]
    labels += ["tagline", "provenance", "story", "label"]
    assert [label for label in labels if hostile(label) not in read] == []
    assert "<script>alert(1)</script>" in read
    assert "a comment" not in read

    standings = cells(visited["/seasons/2/standings.csv"].content)
    assert {f"'{hostile('e')}", f"'{hostile('team')}"} <= set(standings)
    [saved] = (link for link in Page(imported).links if link.startswith("data:"))
    assert f"'{hostile('full name')}" in cells(base64.b64decode(saved.partition(",")[2]))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "\uff1d1"])
def test_no_cell_begins_a_formula(text):
    assert cells(spreadsheet(["name"], [[text]]))[1].startswith("'")


def test_a_semicolon_hides_no_formula_and_plain_cells_are_left_alone():
    row = ['a;=1;"=2', "jean-luc@example.org", -1.5, -2, ["=a", "b"]]
    assert cells(spreadsheet([], [row])) == ["a;'=1;'\"=2", row[1], "-1.500", "-2", "'=a, b"]


def test_the_rules_link_to_their_own_headings_and_files():
    text = "# Game\n## The view\n[a](#the-view) [b](./api.json) [c](../absent.md)\n# Main"
    rules = render_rules(text, frozenset({"api.json", "secret.py"}), "/files")
    assert rules.contents == [("rules-the-view", "The view"), ("rules-main", "Main")]
    assert '<a href="#rules-the-view">a</a> <a href="/files/api.json">b</a> <a>c</a>' in rules.html
    assert rules.linked == {"api.json"}
    assert "<h1" not in rules.html


async def test_signing_in_leads_to_no_other_site(site):
    elsewhere = ["//example.org", "https://example.org", "/\\example.org", "/\t/example.org"]
    leads = dict.fromkeys([*elsewhere, "/a\r\nX: y", "/.//example.org"], "/entries")
    for asked, reached in (leads | {"/seasons/1/upload": "/seasons/1/upload"}).items():
        response = await site.post("/sign-in", name="admin", password=PASSWORD, next=asked)
        assert response.headers["location"] == reached
