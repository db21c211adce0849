/** Takes the pattern through time. The engine works a slice at a time, and draws frames between the slices. */

import { clamp } from "./geometry";
import type { Job, Session } from "./session";
import { Signal } from "./signal";
import { count, plural, superscript } from "./text";

export interface Speed {
  label: string;
  /** Without one, there is a stride at every frame. */
  perSecond?: number;
  /** Without one, each is twice the one before. */
  stride?: bigint;
}

export const SPEEDS: readonly Speed[] = [
  ...[1, 2, 5, 10, 20, 30].map((perSecond) => ({ label: `${String(perSecond)} / s`, perSecond, stride: 1n })),
  ...[0, 1, 2, 3, 4, 6, 8, 10, 14, 20, 30].map((power) => ({
    label: `${power < 10 ? String(2 ** power) : `2${superscript(power)}`} / frame`,
    stride: 1n << BigInt(power),
  })),
  { label: "Doubling" },
];
const USUAL_SPEED = 5;

/** While a run goes on, a frame waits about this long for the engine. */
const SLICE_MILLISECONDS = 25;
/** While it plays, a checkpoint is taken at most this often, and gets at most one part in so many of the time. */
const KEEP_MILLISECONDS = 1000;
const TIME_PER_KEEP = 200;
/** Frames do not come on the dot. */
const EARLY_MILLISECONDS = 4;

export class Player {
  readonly changed = new Signal();
  #speed = USUAL_SPEED;
  #play?: Job;

  constructor(private readonly session: Session) {}

  get isPlaying(): boolean {
    return this.#play !== undefined && !this.#play.isStopped;
  }

  /** An index of `SPEEDS`. */
  get speed(): number {
    return this.#speed;
  }

  set speed(index: number) {
    this.#speed = clamp(index, 0, SPEEDS.length - 1);
    this.changed.emit();
  }

  pause(): void {
    if (this.#play) this.#play.isStopped = true;
    this.session.jobsChanged.emit();
  }

  async play(): Promise<void> {
    if (this.isPlaying) return;
    const job = (this.#play = { label: "Playing", givesWay: true, pauses: true });
    try {
      await this.#run(job, () => this.#loop(job));
    } finally {
      if (this.#play === job) this.#play = undefined;
      this.changed.emit();
    }
  }

  step(): Promise<void> {
    const job = { label: "Stepping", pauses: true };
    return this.#run(job, () => this.#advance(job, this.session.facts.generation + 1n));
  }

  /** An earlier generation is found again from the start. */
  goTo(number: bigint, isRelative = false): Promise<void> {
    const label = isRelative ? `Taking ${plural(number, "step")}` : `Going to generation ${count(number)}`;
    const job = { label, givesWay: true, pauses: true };
    return this.#run(job, async () => {
      const goal = isRelative ? this.session.facts.generation + number : number;
      if (goal < this.session.facts.generation) await this.session.returnToStart();
      if (goal > this.session.facts.generation) await this.#advance(job, goal);
    });
  }

  /** All of it is one step of Undo. */
  #run(job: Job, work: () => Promise<void>): Promise<void> {
    const { session } = this;
    return session.queue(job, async () => {
      await session.keep();
      const [state, generation] = [session.state, session.facts.generation];
      try {
        await work();
      } finally {
        if (state && session.facts.generation !== generation) session.history.push(state);
        await session.keep();
      }
    });
  }

  async #loop(job: Job): Promise<void> {
    let [due, keepDue, doubled] = [0, performance.now() + KEEP_MILLISECONDS, 1n];
    // The next frame is asked for before the work, so that work which ends just after it does not wait for another.
    for (let frame = nextFrame(); ;) {
      const now = await frame;
      if (job.isStopped) return;
      frame = nextFrame();
      const speed = this.#speed;
      const { perSecond = Infinity, stride } = SPEEDS[speed] ?? {};
      if (now + EARLY_MILLISECONDS < due && due - now <= 1000 / perSecond) continue;
      due = Math.max(due + 1000 / perSecond, now);
      const { generation } = this.session.facts;
      // HashLife is quickest between multiples of a power of two.
      const goal = stride ? generation + stride : (generation / doubled + 1n) * doubled;
      doubled = stride ? 1n : 2n * doubled;
      await this.#advance(job, goal, () => speed !== this.#speed);
      if (now < keepDue) continue;
      const start = performance.now();
      await this.session.keep();
      keepDue = start + Math.max(KEEP_MILLISECONDS, (performance.now() - start) * TIME_PER_KEEP);
    }
  }

  async #advance(job: Job, goal: bigint, isOutdated = (): boolean => false): Promise<void> {
    const { session } = this;
    const from = session.facts.generation;
    for (;;) {
      const slice = session.engine.call("advance", goal, SLICE_MILLISECONDS);
      if (!job.progress) session.advancing.emit();
      const { reached, facts } = await slice;
      if (facts ?? (job.isStopped || isOutdated())) {
        session.advanced(facts ?? (await session.engine.call("rest")));
        break;
      }
      job.progress = { from, reached, goal };
      session.jobsChanged.emit();
    }
    if (!job.progress) return;
    job.progress = undefined;
    session.jobsChanged.emit();
  }
}

function nextFrame(): Promise<number> {
  return new Promise(requestAnimationFrame);
}
