// The page's client for the Web Worker that holds the replay and the engine.
import { engineScript, workerScript } from "@leitai/scripts";
import type { Calls, Findings, FromWorker } from "./replay.ts";

type Answer<Name extends keyof Calls> = Awaited<ReturnType<Calls[Name]>>;

export class Source {
  onFindings: (findings: Findings) => void = () => {};
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (result: never) => void>();
  #calls = 0;

  /** After a problem, or once `life` is aborted, no call is answered. */
  constructor(
    life: AbortSignal,
    private readonly onProblem: (message: string) => void,
  ) {
    const script = new Blob([engineScript, workerScript], { type: "text/javascript" });
    const url = URL.createObjectURL(script);
    this.#worker = new Worker(url);
    this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (life.aborted) return;
      if ("problem" in data) return onProblem(data.problem);
      if ("findings" in data) return this.onFindings(data.findings);
      this.#waiting.get(data.id)?.(data.result as never);
      this.#waiting.delete(data.id);
    };
    this.#worker.onerror = () => onProblem("This browser, or this page, cannot run the game.");
    life.addEventListener("abort", () => {
      this.close();
      URL.revokeObjectURL(url);
    });
  }

  call<Name extends keyof Calls>(name: Name, ...values: Parameters<Calls[Name]>) {
    return new Promise<Answer<Name>>((resolve) => {
      this.#waiting.set(++this.#calls, resolve);
      try {
        this.#worker.postMessage({ id: this.#calls, name, values });
      } catch {
        this.onProblem("Give the viewer a replay as a value, as JSON text or as a Blob.");
      }
    });
  }

  close(): void {
    this.#worker.terminate();
  }
}
