"""`leitai verify`: re-runs a replay, and checks its record and its signature."""

from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import ReplayName, option
from leitai_cli.output import EXIT_FAULT_FOUND, JsonFlag, counted, report, report_json

if TYPE_CHECKING:
    from leitai_cli.view.prove import Proof
    from leitai_core.match.replay import Replay


def verify(
    replay: ReplayName,
    bot: Annotated[
        list[str] | None,
        option("SEAT=BOT", "Prove that this bot played that seat of a metered match. Repeat it."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Play a replay again, and check its record and its signature."""
    from leitai_cli.event_loop import run
    from leitai_cli.view.forks import describe_forks
    from leitai_core.local import home
    from leitai_core.local.replay_engine import engine_of
    from leitai_core.local.replay_files import find_replay
    from leitai_core.local.verification import verify_replay
    from leitai_core.match.replay import ReplayFile

    file = ReplayFile(find_replay(replay))
    game, ticks = file.replay.game, len(file.replay.ticks)
    found = run(verify_replay(file))
    faults, proofs = found.faults, []
    if bot:
        from leitai_cli.view.prove import prove, read_claims

        claims, invoke = read_claims(file.replay, bot), engine_of(file.replay)
        proofs = [] if faults else [run(prove(file.replay, invoke, *each)) for each in claims]
    every_fault = [*faults, *(fault for proof in proofs for fault in proof.faults)]
    key = file.signature.key if file.signature else None
    trusted_keys, forks = home.trusted("referee").read(), file.replay.forks
    # A referee takes a fork's earlier ticks on the word of whoever had signed them.
    doubted = sorted({fork.key for fork in forks if fork.key not in trusted_keys} - {key})
    is_trusted_key = file.is_signed() and key in trusted_keys
    if as_json:
        verdict = {"ok": not every_fault, "game": game, "ticks": ticks, "key": key}
        verdict |= {"proved": found.is_proved, "not_played": found.not_played}
        bots = {"bots": proofs} if bot else {}
        trusted = is_trusted_key and not doubted
        report_json({**verdict, "trusted": trusted, "forks": forks, "faults": every_fault, **bots})
    elif faults:
        report(f"{replay} does not verify:", *(f"  {fault}" for fault in faults))
    else:
        report(
            *_describe_soundness(replay, file.replay, found.not_played),
            *describe_forks(forks),
            f"Signed by {key}, a referee that you trust."
            if is_trusted_key
            else f"Signed by {key}, which you do NOT trust: anyone can make a key. "
            "If you know it, run `leitai keys trust --referee KEY`.",
            *(f"It forks a replay signed by {it}, which you do NOT trust." for it in doubted),
            *(line for proof in proofs for line in _describe(proof)),
        )
    if every_fault:
        raise typer.Exit(EXIT_FAULT_FOUND)


def _describe_soundness(name: str, replay: "Replay", not_played: str | None) -> list[str]:
    what = f"{counted(len(replay.ticks), 'tick')} of {replay.game}"
    if not_played:
        return [
            f"{name} is only attested, and NOT proved: {not_played}.",
            f"Its record of {what} is whole, but the result rests on the signer's word alone.",
        ]
    sound = f"{name} is sound: {what} played again to the same result."
    return [sound, "The result is proved, on the engine here."] if replay.outside else [sound]


def _describe(proof: "Proof") -> list[str]:
    if proof.ok:
        since = f" from tick {proof.from_tick}" if proof.from_tick else ""
        lines = [
            f"{proof.bot} played seat {proof.seat}{since}: in {counted(proof.turns, 'turn')}, "
            "every action and time is the recorded one."
        ]
        if not proof.same_digest:
            lines.append("  Its digest is not: it has other files, which made no difference.")
        if proof.module:
            lines.append(f"  No build was run, so that proves {proof.module} and not its source.")
        return lines
    lines = [f"{proof.bot} does not play as seat {proof.seat} did:"]
    lines += [f"  {fault}" for fault in proof.faults]
    if proof.caveats:
        lines.append("That may not be the bot's doing. Try the set-up that played the match:")
        lines += [f"  {each}" for each in proof.caveats]
    return lines
