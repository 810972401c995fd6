// Holds what the worker has computed so far about the whole match, for graphs and markers.
import type { FailedOrder, Findings, Marker } from "./replay.ts";
import type { Source } from "./source.ts";

const QUIET_TURNS = 12;

/** It fires `change`, and `failures` when it has more of those. */
export class History extends EventTarget {
  /** By measure, then by turn, with gaps, then by seat. */
  readonly series = new Map<string, number[][]>();
  readonly markers: Marker[] = [];
  readonly failures: FailedOrder[] = [];
  done = 0;

  constructor(source: Source) {
    super();
    source.onFindings = (findings) => this.#add(findings);
    source.call("survey");
  }

  /** Where the next or the last thing of note begins. A running fight counts once. */
  eventBeside(turn: number, direction: number, others: number[]): number | undefined {
    const latest: Record<string, number> = {};
    const starts = this.markers.flatMap(({ kind, turn: at }) => {
      const goesOn = kind !== "raze" && at - latest[kind] <= QUIET_TURNS;
      latest[kind] = at;
      return goesOn ? [] : [at];
    });
    starts.push(...others);
    starts.sort((a, b) => a - b);
    return direction > 0 ? starts.find((at) => at > turn) : starts.findLast((at) => at < turn);
  }

  #add({ samples, markers, failures, done }: Findings): void {
    for (const { turn, measures } of samples) {
      for (const [name, values] of Object.entries(measures)) {
        const series = this.series.get(name) ?? [];
        series[turn] = values;
        this.series.set(name, series);
      }
    }
    this.markers.push(...markers);
    this.failures.push(...(failures ?? []));
    if (failures?.length) this.dispatchEvent(new Event("failures"));
    this.done = done;
    this.dispatchEvent(new Event("change"));
  }
}
