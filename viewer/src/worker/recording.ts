// Reads the frames and views that an outside engine's replay holds, since no browser can run one.
// `docs/reference/replays.md` specifies the format.
/*! Includes fzstd. Copyright (c) 2020 Arjun Barrett, under the MIT License. */
import { decompress } from "fzstd";
import { Problem, type Replay } from "../replay.ts";

/** The turns in one Zstandard frame, which is unpacked as a whole. */
const TURNS = 100;
const KEPT = 3;
/** An empty last block, to end a Zstandard frame that the match ended or is still within. */
const END = "\x01\0\0";

export class Recording {
  readonly #kept = new Map<number, string[]>();

  constructor(private readonly replay: Replay) {}

  frame(turn: number): unknown {
    return this.#field(turn, 0);
  }

  view(seat: number, turn: number): unknown {
    return turn > this.replay.deltas.length ? undefined : this.#field(turn, seat + 1);
  }

  #field(turn: number, place: number): unknown {
    try {
      const text = this.#line(turn).split("\t")[place];
      return text ? JSON.parse(text) : undefined;
    } catch {
      throw new Problem(`The recording of turn ${turn} is damaged. Fetch the replay again.`);
    }
  }

  #line(turn: number): string {
    const first = turn - (turn % TURNS);
    let lines = this.#kept.get(first);
    if (lines?.[turn - first] === undefined) lines = this.#unpack(first);
    // A map keeps its order, so this makes it the latest.
    this.#kept.delete(first);
    this.#kept.set(first, lines);
    for (const oldest of [...this.#kept.keys()].slice(0, -KEPT)) this.#kept.delete(oldest);
    return lines[turn - first];
  }

  #unpack(first: number): string[] {
    const { outside, deltas } = this.replay;
    const later = deltas.slice(Math.max(0, first - 1), first + TURNS - 1);
    const pieces = (first ? later : [outside?.start, ...later]) as { zstd: string }[];
    const packed =
      pieces.map(({ zstd }) => atob(zstd)).join("") + (pieces.length < TURNS ? END : "");
    const bytes = decompress(Uint8Array.from(packed, (each) => each.charCodeAt(0)));
    return new TextDecoder().decode(bytes).split("\n").slice(0, -1);
  }
}
