"""Formats the progress line and the final report of `leitai compare`."""

from leitai_cli.output import counted, report, report_json, report_table
from leitai_cli.play.turn_times import report_turn_times
from leitai_cli.series.compare.settings import ComparisonSettings
from leitai_cli.series.compare.tally import Tally, record_of
from leitai_cli.series.records import count_failures, time_used_in
from leitai_cli.series.report import STOP_MESSAGES, report_failures, say_failures, signed
from leitai_cli.series.run_folder import Run
from leitai_core.rating.records import MIN_DISTINCT_GAMES, MIN_GAMES
from leitai_core.rating.sprt import MAX_ELO, elo
from leitai_core.system import commands


def report_as_json(run: Run[ComparisonSettings], tally: Tally, lost: list[str]) -> None:
    sprt = tally.sprt
    test = sprt and {
        **vars(sprt),
        "llr": round(sprt.llr(tally.evidence), 3),
        "bounds": [round(each, 3) for each in sprt.bounds],
        "accepted": tally.accepted,
    }
    say_failures(run.plan.settings.bots, tally.counted, tally.stopped)
    report_json(
        {
            "verdict": tally.verdict,
            "games": len(tally.counted),
            "distinct_games": tally.rounds.distinct_games,
            "stopped": tally.stopped,
            "elo": round(elo(tally.counts), 1),
            "elo_interval": [round(each, 1) for each in tally.interval],
            **record_of(tally.counted),
            "pairs": tally.counts,
            "sprt": test,
            "boards": [{"id": name, **record_of(it)} for name, it in tally.by_board().items()],
            "new": count_failures(tally.counted, 0),
            "old": count_failures(tally.counted, 1),
            "time_used": {
                "new": time_used_in(tally.counted, 0),
                "old": time_used_in(tally.counted, 1),
            },
            "lost_replays": [str(run.folder / each) for each in lost],
            "seed": run.plan.seed,
            "folder": str(run.folder),
        }
    )


def report_as_text(run: Run[ComparisonSettings], tally: Tally, lost: list[str]) -> None:
    settings = run.plan.settings
    new, old = settings.bots
    report(format_verdict(tally, new, old, settings.sole_board), format_progress(tally), "")
    if settings.boards[0].start == "generated":
        report(f"They played on {counted(len(tally.by_board()), 'generated board')}.")
    elif books := [each.name for each in settings.boards if each.start == "book"]:
        source = ", ".join(books) + (" and the rest" if len(books) < len(settings.boards) else "")
        report(f"They played on {counted(len(tally.by_board()), 'board')} from {source}.")
    else:
        boards = [(name, *record_of(games).values()) for name, games in tally.by_board().items()]
        report_table(["board", "wins", "draws", "losses"], boards)
    if settings.sole_board and tally.verdict != "undecided":
        report("", "That may be the board's doing. For a verdict on the game, leave --board out.")
    used = [time_used_in(tally.counted, bot) for bot in (0, 1)]
    report_turn_times((new, old), used, metered=settings.metered is not None)
    report_failures((new, old), tally.counted, run.folder)
    if lost:
        kept = f"{counted(len(lost), 'game')} that {new} lost or forfeited, kept"
        view = commands.join(["leitai", "view", str(run.folder / lost[0])])
        report("", f"{kept}. To see the first: {view}")


def format_verdict(tally: Tally, new: str, old: str, board: str | None = None) -> str:
    sprt = tally.sprt
    stop = STOP_MESSAGES.get(tally.stopped or "")
    if tally.verdict != "undecided":
        verdict = f"{new} is {tally.verdict} than {old}{f' on {board}' if board else ''}."
        return f"{verdict} {stop}" if stop else verdict
    if stop:
        return f"Undecided. {stop}"
    if len(tally.counted) < MIN_GAMES:
        return f"No verdict: that takes at least {MIN_GAMES} games."
    if not tally.has_enough_games:
        return f"No verdict: that takes at least {MIN_DISTINCT_GAMES} games that are distinct."
    if tally.lacks_boards:
        return (
            f"Undecided: {counted(len(tally.by_board()), 'board')} are too few to tell {new} from "
            f"{old}. Leave --board out, or name just one for a verdict on that board."
        )
    if sprt and tally.accepted == "elo0":
        short = f"{new} falls short of {sprt.elo1:+g} Elo against {old}"
        return f"Undecided: {short}, but is not clearly worse."
    if sprt and tally.accepted == "elo1":
        return (
            f"Undecided: {new} is above {sprt.elo0:+g} Elo against {old}, but not clearly better."
        )
    if tally.interval[0] > 0:
        return f"Undecided: {new} leads {old}, but the test did not end. Raise --max-games."
    return f"Undecided: these games cannot tell {new} from {old}. More games might."


def format_progress(tally: Tally) -> str:
    if not tally.counted:
        return "Playing the first games"
    wins, draws, losses = record_of(tally.counted).values()
    low, high = map(_format_elo, tally.interval)
    text = f"{len(tally.counted):,} games, {tally.rounds.distinct_games:,} distinct: "
    text += f"{wins:,} won, {draws:,} drawn, {losses:,} lost. "
    text += f"Elo {_format_elo(elo(tally.counts))} (95%: {low} to {high})."
    if sprt := tally.sprt:
        lower, upper = sprt.bounds
        text += f" LLR {sprt.llr(tally.evidence):.2f} ({lower:.2f} to {upper:.2f})."
    return text


def _format_elo(difference: float) -> str:
    if round(abs(difference)) >= MAX_ELO:
        return "+∞" if difference > 0 else "-∞"
    return signed(difference)
