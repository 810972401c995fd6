"""`leitai play`: plays one match between bots or people, and writes its replay."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from leitai_cli import options
from leitai_cli.options import argument, builder_from_flags, existing_file, number, option, switch
from leitai_cli.output import JsonFlag, say
from leitai_core.errors import LeitaiError

if TYPE_CHECKING:
    from leitai_cli.play.match import Invitations
    from leitai_runner.match import Played


def play(
    game: options.GameName,
    bots: Annotated[
        list[str] | None,
        argument(
            "BOT",
            "For each seat: a built-in bot, a .py or .wasm file, a folder with a bot.toml or a "
            "model, a .zip or .tar.gz, stdio:COMMAND, grpc:COMMAND, remote, or human to play "
            "yourself. Seats left over get the game's default bot.",
        ),
    ] = None,
    board: Annotated[
        str | None,
        option("NAME|FILE", "By default, the smallest basic board with a seat for each."),
    ] = None,
    seed: Annotated[int | None, number("Repeat a match.", most=2**53 - 1)] = None,
    source: Annotated[
        str | None, option("REPLAY", "Play on from a tick of this replay.", "--from")
    ] = None,
    turn: Annotated[int | None, number("With --from, the first tick that these bots play.")] = None,
    max_turns: options.MaxTurns = None,
    turn_ms: options.TurnMs = None,
    time_bank_ms: options.TimeBankMs = None,
    time_control: options.TimeControl = None,
    startup_ms: options.StartupMs = None,
    strikes: options.Strikes = None,
    realtime: Annotated[
        bool, switch("--realtime", "Tick by the wall clock, and wait for nobody.")
    ] = False,
    tick_ms: Annotated[
        int | None, number("Ask the bots this often: a multiple of the game's step.")
    ] = None,
    apm: Annotated[int | None, number("Lower the game's limit on orders a minute.")] = None,
    seat_option: Annotated[
        list[str] | None, option("SEAT:KEY=VALUE", "One of the game's options for a seat.")
    ] = None,
    replay: Annotated[
        Path | None, option("FILE", "Gzipped if it ends in .gz. By default, in replays/.")
    ] = None,
    metered: options.MeteredFlag = False,
    sandbox: options.SandboxFlag = False,
    memory_mib: options.MemoryMib = None,
    runtimes: options.Runtimes = None,
    logs: options.Logs = None,
    view: Annotated[bool, switch("--view", "Follow it in the browser.")] = False,
    referee: Annotated[
        str | None, option("ADDRESS", "Use this running referee's HOST:PORT.")
    ] = None,
    token: options.Token = None,
    listen: Annotated[
        str | None,
        option(
            "HOST:PORT",
            "Where remote seats join by gRPC; WebSocket is on the next port. "
            "By default, on loopback only.",
        ),
    ] = None,
    advertise: Annotated[
        str | None, option("HOST", "The name that remote players are told to dial.")
    ] = None,
    tls_cert: Annotated[Path | None, existing_file("Serve remote seats with TLS.")] = None,
    tls_key: Annotated[Path | None, existing_file("The certificate's private key.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Play a match between bots or people, and write its replay."""
    from leitai.v1.referee_pb2 import MatchSpec
    from leitai_cli.event_loop import run
    from leitai_cli.play.fork import read_source
    from leitai_cli.play.match import plan_match, play_match
    from leitai_cli.play.remote_seats import plan_listener
    from leitai_core.local.catalogue import find_game

    if metered and realtime:
        message = "A metered match waits for every bot. Leave out --realtime or --metered."
        raise LeitaiError("BAD_FLAGS", message)
    if realtime and time_control is not None:
        message = "Real time waits for nobody. Leave out --realtime or --time-control."
        raise LeitaiError("BAD_FLAGS", message)
    given: dict[str, Any] = options.limits_from_flags(
        max_turns, turn_ms, time_bank_ms, startup_ms, strikes, time_control=time_control
    )
    limits = MatchSpec(seed=seed, realtime=realtime, tick_ms=tick_ms, apm=apm, **given)
    builder = builder_from_flags(find_game(game), sandbox, runtimes, memory_mib, metered)
    forked = read_source(builder.game, source, turn, limits, replay)
    plan = plan_match(builder, bots or [], board, limits, seat_option or [], replay, forked)
    listener = plan_listener(plan.programs, listen, advertise, tls_cert, tls_key)

    async def play_and_report(
        on_record: Callable[[bytes], None] | None = None, people: "Invitations | None" = None
    ) -> "Played":
        played = await play_match(plan, listener, logs, referee, token, on_record, people)
        from leitai_cli.play.report import report_match

        report_match(plan, played, logs, as_json=as_json)
        return played

    if any(program.is_human for program in plan.programs):
        from leitai_cli.play.human_pages import play_with_people

        if realtime:
            message = "A person's page sets the pace itself. Leave out --realtime."
            raise LeitaiError("BAD_FLAGS", message)
        if view:
            say("warning: --view would show a player what is hidden. Watch the replay at the end.")
        run(play_with_people(plan, bots or [], lambda people: play_and_report(people=people)))
    elif view:
        from leitai_cli.play.live_view import watch_match

        run(watch_match(plan, bots or [], play_and_report))
    else:
        run(play_and_report())
