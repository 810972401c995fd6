// Loads the replay that a page was given, and checks that this viewer can show it.
import { Problem, type Replay, type ReplayInput } from "../replay.ts";
import { digest } from "./engine.ts";

const FORMAT = "leitai-replay/1";
const NOT_A_REPLAY = "This is not a Leitai replay. Open a file that `leitai play` wrote.";
const CUT_SHORT = "This replay is cut short or damaged. Fetch it again.";

export async function readReplay(input: ReplayInput): Promise<Replay> {
  const replay = (await readValue(input)) as (Replay & { format?: unknown }) | null;
  if (!String(replay?.format).startsWith("leitai-replay/") || !replay) {
    throw new Problem(NOT_A_REPLAY);
  }
  if (replay.format !== FORMAT) throw new Problem("This replay needs a newer viewer.");
  if (digest ? replay.engine_digest !== digest : !replay.decoded && !replay.outside) {
    const version = String(replay.engine_digest).slice(0, 19);
    throw new Problem(
      `This replay is of another game or version (engine ${version}…), which this viewer would ` +
        "draw wrongly. Open it with `leitai view`.",
    );
  }
  const { seats, deltas, ticks, map, turns = 0 } = replay;
  const areLists = [seats, deltas, ticks].every(Array.isArray) && ticks.every(Array.isArray);
  if (!areLists || !map || !seats.every(Boolean) || Math.min(deltas.length, ticks.length) < turns) {
    throw new Problem(CUT_SHORT);
  }
  return replay;
}

/** A match that has not begun, on a board or on a replay's. */
export async function readBoard(input: ReplayInput): Promise<Replay> {
  const value = (await readValue(input)) as (Replay["map"] & { map?: Replay["map"] }) | null;
  const map = value?.map ?? value;
  if (!map?.players || !digest) throw new Problem("This is not a board that can be drawn.");
  const empty = { seats: [], deltas: [], ticks: [], turns: 0 };
  return { game: "", engine_digest: digest, seed: 0, map, ...empty };
}

/** Adds a line of a live match's record. */
export function extend(replay: Replay, line: string): void {
  const { deltas = [], ticks = [], private: told = [], ...rest } = JSON.parse(line) as Replay;
  replay.deltas = replay.deltas.concat(deltas);
  replay.ticks = replay.ticks.concat(ticks);
  for (const [seat, { notes }] of told.entries()) {
    Object.assign(replay.private?.[seat]?.notes ?? {}, notes);
  }
  Object.assign(replay, rest);
}

async function readValue(input: ReplayInput): Promise<unknown> {
  const isBytes =
    input instanceof Blob || input instanceof ArrayBuffer || ArrayBuffer.isView(input);
  if (!isBytes && typeof input !== "string") return input;
  const file = new Blob([input as BlobPart]);
  const head = await file.slice(0, 200).text();
  const isGzipped = head.startsWith("\x1f");
  try {
    const unzip = new DecompressionStream("gzip");
    return await new Response(isGzipped ? file.stream().pipeThrough(unzip) : file).json();
  } catch {
    throw new Problem(isGzipped || head.includes("leitai-replay/") ? CUT_SHORT : NOT_A_REPLAY);
  }
}
