/**
 * The pattern on show, and the jobs that change it, one at a time.
 *
 * The page keeps each state as a checkpoint, so it can end the worker, or lose it, and go on with another.
 */

import { Client, Ended, type Launcher } from "./client";
import { History, type State } from "./history";
import type { Change, Facts, Source, TypedSetting } from "./protocol";
import { Signal } from "./signal";
import { count, messageOf } from "./text";

/** Why the facts have changed. After "opened" they have nothing to do with the earlier ones. */
export type Cause = "opened" | "edited" | "advanced" | "returned";

export interface Job {
  label: string;
  /** It ends as soon as another job is waiting. */
  givesWay?: boolean;
  /** It can end by itself when it is stopped. Any other job's worker is ended. */
  pauses?: boolean;
  /** It is an Undo or a Redo, after which there may be something to redo. */
  travels?: boolean;
  isStopped?: boolean;
  progress?: { from: bigint; reached: bigint; goal: bigint };
}

const MAX_CRASHES = 2;

const NOTHING: Facts = {
  generation: 0n,
  population: 0n,
  bounds: undefined,
  setting: { rule: "B3/S23", topology: "infinite", hasSeams: false, sides: [null, null] },
};

export class Session {
  readonly engine: Client;
  readonly history = new History();
  readonly changed = new Signal<Cause>();
  /** The state has a new checkpoint. */
  readonly kept = new Signal<State>();
  /** The engine has just been sent towards another generation. */
  readonly advancing = new Signal();
  readonly queued = new Signal();
  readonly jobsChanged = new Signal();
  readonly warned = new Signal<string>();
  /** The first is running. */
  readonly jobs: Job[] = [];
  facts = NOTHING;
  state?: State;
  /** Whether the engine has run beyond the state's checkpoint. */
  #isAhead = false;
  /** Since the last job was asked for. */
  #crashes = 0;
  #lastJob: Promise<unknown> = Promise.resolve();

  constructor(launcher: Launcher) {
    this.engine = new Client(launcher);
    this.engine.onCrash = (message): void => {
      this.#recover(message);
    };
  }

  /** Does the work once the jobs before it are over. */
  queue<T>(job: Job, work: () => Promise<T>): Promise<T> {
    for (const earlier of this.jobs) earlier.isStopped ||= earlier.givesWay;
    this.jobs.push(job);
    this.#crashes = 0;
    this.queued.emit();
    this.jobsChanged.emit();
    const outcome = this.#lastJob
      .then(() => (job.isStopped ? Promise.reject(new Ended()) : work()))
      .finally(() => {
        this.jobs.shift();
        this.jobsChanged.emit();
      });
    this.#lastJob = outcome.catch(() => undefined);
    return outcome;
  }

  /** A run ends where it has got to. If it is asked twice, it is dropped. */
  stop(): void {
    const [running] = this.jobs;
    const mustEnd = running && (!running.pauses || running.isStopped);
    for (const job of this.jobs) job.isStopped = true;
    if (mustEnd) {
      this.engine.end();
      this.#recover();
    }
    this.jobsChanged.emit();
  }

  /** `goal` is the generation to offer, unless the source is a job. */
  open(source: Source, goal?: bigint): Promise<void> {
    return this.queue({ label: `Opening ${source.name}` }, async () => {
      await this.keep();
      const { facts, checkpoint, steps, warnings } = await this.engine.call("open", source);
      const start = { checkpoint, generation: facts.generation };
      this.remember();
      goal = steps === undefined ? goal : facts.generation + steps;
      this.#become({ id: Math.random(), name: source.name, checkpoint, start, goal }, facts, "opened");
      this.warn(warnings);
    });
  }

  /** Goes on from a state that was stored. */
  resume(state: State): Promise<void> {
    return this.queue({ label: `Opening ${state.name}` }, () => this.#restore(state, "opened"));
  }

  /** An edit that `continues` the one before is undone with it. */
  edit<T extends Change>(work: (engine: Client) => Promise<T>, continues = false): Promise<T> {
    return this.queue({ label: "Editing" }, async () => {
      const before = await this.#present();
      const change = await work(this.engine);
      const { facts, checkpoint } = change;
      if (!continues) this.remember();
      this.#become(
        { ...before, checkpoint, start: { checkpoint, generation: facts.generation } },
        facts,
        "edited",
      );
      return change;
    });
  }

  async configure(setting: TypedSetting): Promise<void> {
    await this.edit((engine) => engine.call("configure", setting));
  }

  reset(): Promise<void> {
    return this.queue({ label: "Resetting" }, async () => {
      const state = await this.#present();
      if (state.checkpoint === state.start.checkpoint && !this.#isAhead) return;
      await this.returnToStart();
      this.history.push(state);
    });
  }

  undo(): Promise<void> {
    return this.#travel(this.history.past, this.history.future);
  }

  redo(): Promise<void> {
    return this.#travel(this.history.future, this.history.past);
  }

  /** The present state, for a job of its own. */
  snapshot(): Promise<State> {
    return this.queue({ label: "Copying the pattern" }, async () => {
      const state = await this.#present();
      if (this.#isAhead) throw new Error("the pattern is too large to copy within the memory limit");
      return state;
    });
  }

  warn(warnings: readonly string[]): void {
    if (warnings.length > 0) this.warned.emit(warnings.join("\n"));
  }

  // The rest are for the job that is running.

  /** Makes the present state a step of Undo. */
  remember(): void {
    if (this.state) this.history.push(this.state);
  }

  advanced(facts: Facts): void {
    this.#isAhead ||= facts.generation !== this.facts.generation;
    this.facts = facts;
    this.changed.emit("advanced");
  }

  /** Brings the state's checkpoint up to date. A state that is too large for that is still shown. */
  async keep(): Promise<void> {
    if (!this.state || !this.#isAhead) return;
    try {
      this.state = { ...this.state, checkpoint: await this.engine.call("write", "checkpoint") };
      this.#isAhead = false;
      this.kept.emit(this.state);
    } catch (error) {
      if (error instanceof Ended) throw error;
      this.warned.emit(`${messageOf(error)}, so a reload or Undo will not bring this generation back`);
    }
  }

  async returnToStart(): Promise<void> {
    if (this.state)
      await this.#restore({ ...this.state, checkpoint: this.state.start.checkpoint }, "returned");
  }

  async #present(): Promise<State> {
    await this.keep();
    if (!this.state) throw new Error("no pattern is open");
    return this.state;
  }

  #travel(from: State[], to: State[]): Promise<void> {
    return this.queue({ label: "Going back", travels: true }, async () => {
      const [present, next] = [await this.#present(), from.at(-1)];
      if (!next) return;
      await this.#restore(next, next.id === present.id ? "returned" : "opened");
      from.pop();
      to.push(present);
    });
  }

  async #restore(state: State, cause: Cause): Promise<void> {
    this.#become(state, await this.engine.call("restore", state.checkpoint), cause);
  }

  #become(state: State, facts: Facts, cause: Cause): void {
    [this.state, this.facts, this.#isAhead] = [state, facts, false];
    this.changed.emit(cause);
    this.kept.emit(state);
  }

  /** Gives the last checkpoint to a new worker, ahead of any other call. */
  #recover(crash?: string): void {
    for (const job of this.jobs) job.isStopped = true;
    const { state } = this;
    // A state or a frame that crashes a fresh worker would do so for ever.
    if (!state || (crash && ++this.#crashes > MAX_CRASHES)) {
      if (crash) this.warned.emit(crash);
      return;
    }
    this.#restore(state, "returned").then(
      () => {
        if (crash)
          this.warned.emit(`${crash}; the pattern is kept at generation ${count(this.facts.generation)}`);
      },
      (error: unknown) => {
        if (!(error instanceof Ended)) this.warned.emit(messageOf(error));
      },
    );
  }
}
