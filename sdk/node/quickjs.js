// The SDK on QuickJS, for the metered clock. It has the API of index.js, and speaks JSON lines.
import * as std from "qjs:std";

// Standard output carries the protocol, so what the bot prints goes to its log, as it does on Node.
Object.assign(console, { log, info: log, debug: log, warn: log, error: log });

/** @type {typeof import("./types.js").play} */
export async function play(bot) {
  let match;
  for (let line = std.in.getline(); line !== null; line = std.in.getline()) {
    const message = JSON.parse(line);
    if (message.t === "start") {
      match = matchOf(message);
      await bot.onStart?.(match);
      send({ t: "ready" });
    } else if (message.t === "obs" && match) {
      const turn = turnOf(match, message);
      const actions = await bot.onTick(turn);
      send({ t: "act", tick: turn.tick, actions, notes: turn.notes });
    } else if (message.t === "end") {
      const { ranks, scores, reason } = message;
      const result = { ranks, scores, reason };
      await bot.onEnd?.(result);
      return result;
    }
  }
  throw new Error("The input closed before the match ended.");
}

/** @typedef {ReturnType<typeof JSON.parse>} Parsed */

/** @type {(start: Parsed) => import("./types.js").Match} */
function matchOf(start) {
  const { game, me, players, botSeed, rows, cols } = start;
  const { maxTurns, turnMs, realtime, tickMs, ordersPerTick, apm } = start;
  const { timeBankMs, incrementMs = 0 } = start;
  const limits = {
    maxTurns,
    turnMs,
    timeBankMs,
    incrementMs,
    realtime,
    tickMs,
    ordersPerTick,
    apm,
  };
  return { game, me, players, botSeed, ...limits, rows, cols };
}

/** @type {(match: import("./types.js").Match, obs: Parsed) => import("./types.js").Turn<Parsed>} */
function turnOf(match, obs) {
  // The protocol's keys and the view's share one object.
  const { t, tick, gameMs, me, deadlineMs, bankMs, banksMs = [], refused, ext, ...rest } = obs;
  const view = "view" in rest ? rest.view : rest;
  return { match, tick, deadlineMs, bankMs, banksMs, view, refused: refused?.first ?? [] };
}

/** @param {object} message */
function send(message) {
  std.out.puts(`${JSON.stringify(message)}\n`);
  std.out.flush();
}

/** @param {unknown[]} values */
function log(...values) {
  std.err.puts(`${values.map(describe).join(" ")}\n`);
}

/** @param {unknown} value */
function describe(value) {
  if (value instanceof Error) return `${value}\n${value.stack}`;
  if (typeof value !== "object") return String(value);
  try {
    return JSON.stringify(value instanceof Map || value instanceof Set ? [...value] : value);
  } catch {
    // It has a cycle or a BigInt.
    return Object.prototype.toString.call(value);
  }
}
