import re
import sys
from itertools import chain

import pytest

from tests.support.command import PATIENT, ROOT, Leitai
from tests.support.pages import blocks, commands

PAGES = sorted(chain(*map(ROOT.glob, ["*.md", "docs/**/*.md", "cartridges/*/*.md"])))


def run_commands(leitai, page):
    return [leitai(*it, *(PATIENT if it[0] == "play" else ())).stdout for it in commands(page)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            assert heading in anchors(target)


def test_the_readmes_bot_wins_as_printed(leitai):
    [source] = blocks("README.md", "python")
    leitai.write("my_bot.py", source)
    played, verified = run_commands(leitai, "README.md")
    assert leitai.replay({"replay": "first.json"})["ranks"] == [1, 2], played
    assert "is sound" in verified


def test_the_bot_authors_guide_runs_as_printed(leitai):
    page = "docs/bot-authors/guide.md"
    for name, source in zip(["gatherer.py", "raider.py"], blocks(page, "python"), strict=True):
        leitai.write(name, source)
    # The two long commands are cut short.
    flags = {"first.json": ("--max-turns", 5), "compare": ("--games", 2, "--max-turns", 5)}
    said = []
    for words in commands(page):
        shorter = [flag for word in words for flag in flags.get(word, ())]
        said.append(leitai(*words, *shorter, *PATIENT).stdout)

    built_in, _, _, compared, checked = said
    shown = [line.rstrip() for line in built_in.splitlines()]
    assert "\n".join(shown).startswith(blocks(page, "text")[0])
    assert leitai.replay({"replay": "first.json"})["ranks"] == [1, 1]
    assert leitai.replay({"replay": "second.json"})["scores"] == [3, 0]
    assert "2 games" in compared
    assert checked.startswith("raider passes.")


def test_the_bot_pages_bots_run_as_printed(leitai):
    wanderer, raider = blocks("docs/bot-authors/bots.md", "python")
    bots = leitai.write("raider.py", raider) + " depth=5", leitai.write("wanderer.py", wanderer)
    leitai("play", "ants", *bots, "--max-turns", 3, "--logs", ".", *PATIENT)
    assert (leitai.folder / "seat-1.log").read_text() == "seat 1 of 2\nrank 1\n"


def test_the_tuning_pages_bot_runs_as_printed(leitai):
    [source] = blocks("docs/bot-authors/tuning.md", "python")
    bot = leitai.write("forager.py", source) + " reach=14 raids=true"
    assert not leitai("play", "ants", bot, "idle", "--max-turns", 3, *PATIENT).stderr


def test_the_command_pages_example_runs_as_printed(leitai):
    assert "is sound" in run_commands(leitai, "docs/reference/commands.md")[-1]


@pytest.mark.parametrize(
    "source",
    # scripts/test-training runs the one that needs PyTorch.
    [it for it in blocks("docs/researchers/learning.md", "python") if "sb3_contrib" not in it],
    ids=["one", "turns", "many", "pool"],
)
def test_the_learning_pages_examples_run_as_printed(leitai, source):
    Leitai(leitai.folder, [sys.executable])("-c", source)
    assert "save_replay" not in source or leitai.json("verify", "episode.json")["ok"]


@pytest.mark.slow
def test_the_clocks_pages_example_runs_as_printed(leitai):
    assert "greedy played seat 0" in run_commands(leitai, "docs/bot-authors/clocks.md")[-1]
