// The Node SDK: plays a seat of a Leitai match with a bot written in JavaScript.
/** @import { Match, Turn } from "./types.js" */
/** @import { MessageInitShape } from "@bufbuild/protobuf" */
/** @import { Observation, PlayResponse, Start } from "./v1/seat_pb.js" */
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { Client, credentials } from "@grpc/grpc-js";
import { PlayRequestSchema, PlayResponseSchema, SeatService } from "./v1/seat_pb.js";

const OPTIONS = { "grpc.enable_http_proxy": 0, "grpc.max_receive_message_length": -1 };

/** @type {typeof import("./types.js").play} */
export async function play(bot, seat = {}) {
  const { address = process.env.LEITAI_ADDRESS, ticket = process.env.LEITAI_TICKET } = seat;
  if (!address || !ticket) {
    throw new Error("This bot has no seat. Start it with `leitai play GAME FOLDER`.");
  }
  const client = new Client(address, credentials.createInsecure(), OPTIONS);
  const stream = client.makeBidiStreamRequest(
    `/${SeatService.typeName}/${SeatService.method.play.name}`,
    (/** @type {MessageInitShape<typeof PlayRequestSchema>["message"]} */ message) =>
      Buffer.from(toBinary(PlayRequestSchema, create(PlayRequestSchema, { message }))),
    (bytes) => fromBinary(PlayResponseSchema, bytes),
  );
  try {
    stream.write({ case: "join", value: { ticket } });
    let match;
    let hasSeen = false;
    for await (const { message } of /** @type {AsyncIterable<PlayResponse>} */ (stream)) {
      if (message.case === "start") {
        match = matchOf(message.value);
        await bot.onStart?.(match);
        stream.write({ case: "ready", value: {} });
      } else if (message.case === "observation" && match) {
        // A newer message makes this one stale, but a first view may hold what no other does.
        if (hasSeen && stream.readableLength > 0) continue;
        hasSeen = true;
        const turn = turnOf(match, message.value);
        const actionJson = JSON.stringify(await bot.onTick(turn));
        const notesJson = JSON.stringify(turn.notes);
        stream.write({ case: "action", value: { tick: turn.tick, actionJson, notesJson } });
      } else if (message.case === "end") {
        const { ranks, scores, reason } = message.value;
        const result = { ranks, scores: scores.map(Number), reason };
        await bot.onEnd?.(result);
        return result;
      }
    }
    throw new Error("The referee closed the stream before the match ended.");
  } finally {
    stream.on("error", () => {}).cancel();
    client.close();
  }
}

/** @type {(start: Start) => Match} */
function matchOf(start) {
  const { game, players, maxTurns, turnMs, realtime, tickMs, ordersPerTick, apm } = start;
  const board = { rows: start.rows, cols: start.cols };
  const { timeBankMs, incrementMs } = start;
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
  return { game, me: start.seat, players, botSeed: Number(start.botSeed), ...limits, ...board };
}

/** @type {(match: Match, seen: Observation) => Turn<ReturnType<typeof JSON.parse>>} */
function turnOf(match, { tick, deadlineMs, bankMs, banksMs, viewJson, refused }) {
  const refusals = (refused?.first ?? []).map(({ index, reason, orderJson }) => {
    return { index, reason, order: JSON.parse(orderJson) };
  });
  const view = JSON.parse(viewJson);
  return { match, tick, deadlineMs, bankMs, banksMs, view, refused: refusals };
}
