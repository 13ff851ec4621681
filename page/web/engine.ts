import script from "worker.txt";
import type { Action, Answer, Request, Setup } from "./messages";

/** A launch that a newer one has replaced may run this long, so that a drag shows pictures on its way. */
const patienceMs = 400;

export interface Listener {
  /** Returns the request for an action whose turn has come. */
  requestFor(action: Action): Request;
  /** A stale answer is to a state that the reader has since left. */
  receive(answer: Answer, isStale: boolean): void;
  setBusy(isBusy: boolean): void;
}

/** Hands the worker one action at a time, and replaces a worker whose launch is no longer wanted. */
export class Engine {
  private readonly address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  private worker: Worker | null = null;
  private waiting: Action[] = [];
  private running: { since: number; isStale: boolean } | null = null;
  private hasAnswered = false;
  private impatience = 0;

  constructor(
    private readonly setup: Setup,
    private readonly listener: Listener,
  ) {}

  /** Shows the state afresh, and drops all that was meant for the old one. */
  show(): void {
    this.waiting = [{ kind: "show" }];
    if (this.running && !this.running.isStale) {
      this.running.isStale = true;
      // A worker that is still starting would only be replaced by another.
      const left = (this.hasAnswered ? 1 : 3) * patienceMs - (performance.now() - this.running.since);
      this.impatience = setTimeout(() => {
        this.endWorker();
        this.sendNext();
      }, left);
    }
    this.sendNext();
  }

  act(action: Action): void {
    const last = this.waiting.at(-1);
    if (last?.kind === "drag" && action.kind === "drag") {
      last.shift = { x: last.shift.x + action.shift.x, y: last.shift.y + action.shift.y };
    } else {
      if (last?.kind === "hover") this.waiting.pop();
      this.waiting.push(action);
    }
    this.sendNext();
  }

  stop(): void {
    this.waiting = [];
    this.endWorker();
    this.sendNext();
  }

  private endWorker(): void {
    clearTimeout(this.impatience);
    this.worker?.terminate();
    this.worker = null;
    this.running = null;
    this.hasAnswered = false;
  }

  private startWorker(): Worker {
    const worker = new Worker(this.address);
    const receive = (answer: Answer): void => {
      if (worker !== this.worker) return;
      const isStale = this.running?.isStale ?? false;
      clearTimeout(this.impatience);
      this.running = null;
      this.hasAnswered = true;
      if ("failure" in answer) this.endWorker();
      this.listener.receive(answer, isStale);
      this.sendNext();
    };
    worker.onmessage = ({ data }: MessageEvent<Answer>) => receive(data);
    worker.onerror = (event) => receive({ failure: event.message ?? "The browser did not start the page's worker." });
    worker.postMessage(this.setup);
    return worker;
  }

  private sendNext(): void {
    const action = this.running ? undefined : this.waiting.shift();
    if (action) {
      this.worker ??= this.startWorker();
      this.running = { since: performance.now(), isStale: false };
      this.worker.postMessage(this.listener.requestFor(action));
    }
    this.listener.setBusy(this.running !== null);
  }
}
