// The worker holds the replay and the engine, so that the page never waits for either.
import painter from "@leitai/painter";
import {
  type Calls,
  type Eye,
  type FromWorker,
  type Outline,
  Problem,
  type Replay,
} from "../replay.ts";
import { Frames } from "./frames.ts";
import { extend, readBoard, readReplay } from "./reading.ts";
import { refusalsOfTurn } from "./refusals.ts";
import { Survey } from "./survey.ts";
import { TimeIndex } from "./time_index.ts";
import { Views } from "./views.ts";

let replay: Replay;
let frames: Frames;
let views: Views;
let timeIndex: TimeIndex;
/** The last that was asked for. It serves every tick until that seat's next turn. */
let eye: Eye | undefined;
let survey: Survey | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

const calls: Calls = {
  async open(input, isBoard) {
    replay = await (isBoard ? readBoard : readReplay)(input);
    frames = new Frames(replay);
    views = new Views(replay, frames);
    timeIndex = new TimeIndex(replay);
    frames.around(0);
    return outline();
  },

  extend(line) {
    extend(replay, line);
    timeIndex.update();
    eye = undefined;
    return outline();
  },

  moment(turn, seat) {
    const tick = seat === undefined ? -1 : lastAsked(seat, turn);
    const record = seat !== undefined && replay.ticks[tick]?.[seat];
    const shown = record ? tick : turn;
    // A live match's newest tick has no notes yet, and one between two turns never has any.
    const notesTick = record ? tick : lastPlayed(turn);
    const notes = replay.seats.map((_, each) => {
      return record && each !== seat ? undefined : replay.private?.[each]?.notes?.[notesTick];
    });
    const [frame] = frames.around(turn);
    const times = timeIndex.at(turn);
    const moment = { turn, frame, frames: frames.around(shown), notes, notesTick, times };
    if (!record) return moment;
    if (eye?.seat !== seat || eye.tick !== tick) {
      const [view, timeUs] = [views.of(seat, tick), timeIndex.timeUs(seat, tick)];
      const refusals = refusalsOfTurn(replay, views, seat, tick);
      eye = { seat, tick, view, record, timeUs, refusals };
    }
    survey?.findFailures();
    return { ...moment, eye };
  },

  survey() {
    survey ??= new Survey(replay, frames, painter);
    if (eye) survey.findFailures();
  },
};

function lastAsked(seat: number, turn: number): number {
  // The record goes on for a seat that has forfeited, but its bot was sent no more.
  const last = Math.min(turn, replay.seats[seat].forfeit_tick ?? turn);
  return replay.ticks.findLastIndex((turns, tick) => tick <= last && turns[seat]);
}

function lastPlayed(turn: number): number {
  return replay.ticks.findLastIndex((turns, tick) => tick <= turn && turns.some(Boolean));
}

function outline(): Outline {
  const { deltas, ticks: _ticks, private: _private, decoded: _decoded, ...header } = replay;
  const isLive = replay.reason === undefined;
  return { ...header, lastTurn: deltas.length, isLive, timeTotals: timeIndex.totals() };
}

function say(message: FromWorker): void {
  postMessage(message);
}

function explain(error: unknown): string {
  return error instanceof Problem ? error.message : `This replay cannot be shown (${error}).`;
}

/** A slice at a time, and each call from the page comes first. */
function surveyLater(delayMs: number): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    try {
      const findings = survey?.next();
      if (!findings) return;
      say({ findings });
      surveyLater(0);
    } catch (error) {
      survey = undefined;
      say({ problem: explain(error) });
    }
  }, delayMs);
}

type Call = { id: number; name: keyof Calls; values: unknown[] };

self.onmessage = async ({ data: { id, name, values } }: MessageEvent<Call>) => {
  try {
    say({ id, result: await Reflect.apply(calls[name], calls, values) });
  } catch (error) {
    say({ id, problem: explain(error) });
  }
  surveyLater(10);
};
