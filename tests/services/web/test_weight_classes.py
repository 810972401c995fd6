"""Weight classes on the site's pages, in its API and CSV, and at the command line."""

import asyncio
import csv

from leitai_core.archives import write_files
from tests.services.web.visiting import Page, duels_only, play
from tests.support.ladder import model_of_size


async def test_the_forms_set_classes_and_the_pages_show_them(site, arena):
    await site.post("/admin", arena.admin, game="ants", name="Tiny", weight_classes="yes")
    assert "16 KiB, 128 KiB, 1 MiB, 8 MiB, 128 MiB" in Page(await site.get("/seasons/2/rules")).text
    refused = await site.post("/admin/seasons/1", arena.admin, weight_classes="<b>1 KB")
    assert "“Weight classes” has '<b>1 KB', which is not" in Page(refused).text
    await site.post("/admin/seasons/1", arena.admin, weight_classes="2kib, 1kib")

    await duels_only(arena)
    ada = await arena.sign_up("ada")
    small = await arena.enter_model(ada, "Flea", 1024)
    await arena.enter_model(arena.admin, "Gnat", 1000)
    large = await arena.enter_model(ada, "Whale", 3000)
    await play(arena, 5, strengths={"Flea": 1})
    board = Page(await site.get("/seasons/1"))
    tabs = [it for it in board.links if it.startswith("/seasons/1?table=")]
    assert [it.partition("=")[2] for it in tabs] == ["ladder", "1KiB", "2KiB"]
    in_class = Page(await site.get(tabs[1]))
    assert [name in in_class.text for name in ("Flea", "Gnat", "Whale")] == [True, True, False]
    assert "In the 1 KiB class1st of 2" in Page(await site.get(f"/entries/{small.entry_id}")).text
    for version, said in (small, "1,024 bytes, so it is in the 1 KiB"), (large, "open table only"):
        assert said in Page(await site.get(f"/versions/{version.id}", ada)).text

    sheet = await site.get(next(it for it in in_class.links if "standings.csv" in it))
    assert "ants-season-1-1KiB.csv" in sheet.headers["content-disposition"]
    rows = list(csv.DictReader(sheet.text.splitlines()))
    answer = (await site.api("GET", "/seasons/1/standings?table=1KiB")).json()
    for found in (rows, answer["standings"]):
        classes = [(it["entry"], it["weight_class"]) for it in found]
        assert classes == [("Flea", "1 KiB"), ("Gnat", "1 KiB")]


async def test_the_commands_say_a_models_class(site, arena, leitai):
    leitai.variables |= {"LEITAI_SITE": site.url, "LEITAI_SITE_TOKEN": arena.admin}

    async def run(*arguments):
        return await asyncio.to_thread(leitai, *arguments)

    await run("admin", "season", "set", "ants", "weight_classes=1KiB")
    for size, said in (1024, "so it is in the 1 KiB class"), (1025, "in the open table only"):
        write_files(model_of_size(size), leitai.folder / "net")
        assert said in (await run("submit", "ants", "net", "--no-wait")).stderr
    await arena.drain()
    await arena.enter_model(arena.admin, "Flea", 1000)
    shown = await run("admin", "season", "standings", "ants", "--table", "1KiB")
    [_, row] = shown.stdout.splitlines()
    assert (row.split()[1], row.split()[-2:]) == ("Flea", ["1", "KiB"])
