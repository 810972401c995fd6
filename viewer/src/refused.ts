// Lists the orders of one turn that the referee dropped, that the rules refused, or that failed.
import type { Eye, FailedOrder, Refusal } from "./replay.ts";

/** `failures` are those of the whole match that have been traced to their orders so far. */
export function refusedOrders(eye: Eye, failures: FailedOrder[]) {
  const own = failures.filter(({ seat }) => seat === eye.seat);
  const ofThisTurn = eye.refusals.map((each) => own.find((it) => isSame(it, each)) ?? each);
  const later = own.filter((it) => it.givenTick === eye.tick && !ofThisTurn.includes(it));
  const byRules: Refusal[] = [...ofThisTurn, ...later];

  const counts = new Map<string, number>();
  for (const { reason } of byRules) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const dropped = eye.record.refused;
  const totals = [
    total(Object.entries(dropped?.counts ?? {}), "by the referee"),
    total([...counts], "by the rules"),
  ];
  const lines = [...(dropped?.first ?? []), ...byRules].map((each) => line(each, eye.tick));
  return { summary: totals.filter(Boolean).join("\n"), lines };
}

function isSame(one: Refusal, other: Refusal): boolean {
  return (["failedTick", "actor", "reason"] as const).every((key) => one[key] === other[key]);
}

function total(counts: [reason: string, count: number][], who: string): string {
  const listed = counts.map(([reason, count]) => `${count} ${reason}`).join(", ");
  return listed && `${listed} ${who}`;
}

function line({ reason, order, givenTick, failedTick }: Refusal, tick: number): string {
  const given = givenTick !== undefined && givenTick !== tick ? `given on tick ${givenTick}, ` : "";
  const when = failedTick === undefined ? "" : ` (${given}failed on tick ${failedTick})`;
  return `${reason} ${JSON.stringify(order)}${when}`;
}
