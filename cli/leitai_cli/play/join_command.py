"""`leitai join`: plays a remote seat of someone else's match, and prints the result."""

from pathlib import Path
from typing import Annotated

from leitai_cli.options import BotName, GameName, Logs, existing_file, option, switch
from leitai_cli.output import JsonFlag, report, report_json, report_table


def join(
    game: GameName,
    bot: BotName,
    address: Annotated[str, option("HOST:PORT", "As the host was shown it.")],
    ticket: Annotated[str, option("TICKET", "Your seat's.", "--ticket", envvar="LEITAI_TICKET")],
    tls: Annotated[bool, switch("--tls", "The host uses TLS.")] = False,
    ca: Annotated[
        Path | None,
        existing_file("Use TLS, and trust this certificate instead of the usual authorities."),
    ] = None,
    logs: Logs = None,
    as_json: JsonFlag = False,
) -> None:
    """Play a remote seat of someone else's match."""
    from leitai_cli.event_loop import run
    from leitai_cli.play.join import Invitation, join_match
    from leitai_core.local.catalogue import game_for_bots

    invitation = Invitation(address.strip(), ticket.strip(), tls or ca is not None, ca)
    seat, end = run(join_match(game_for_bots(game), bot, invitation, logs))
    if as_json:
        report_json(
            {"me": seat, "ranks": [*end.ranks], "scores": [*end.scores], "reason": end.reason}
        )
        return
    report(f"The match has ended: {end.reason}", "")
    rows = [
        (rank, number, score, "you" if number == seat else "")
        for number, (rank, score) in enumerate(zip(end.ranks, end.scores, strict=True))
    ]
    report_table(["rank", "seat", "score", ""], sorted(rows))
