/** Undo and redo. */

import type { Bytes } from "./protocol";

/** All that is needed to go on. It is stored, so a change to it needs a new version in `storage.ts`. */
export interface State {
  /** The same for all the states that come from one opening. */
  id: number;
  name: string;
  checkpoint: Bytes;
  /** Where Reset leads: the pattern as it was opened or last edited. */
  start: { checkpoint: Bytes; generation: bigint };
  /** The generation that a job asks for. */
  goal?: bigint;
}

const MAX_STATES = 500;
const MAX_BYTES = 256 * 2 ** 20;

export class History {
  readonly past: State[] = [];
  readonly future: State[] = [];

  /** The latest is kept however large it is. */
  push(state: State): void {
    this.future.length = 0;
    this.past.push(state);
    const bytes = (): number => {
      const distinct = new Set(this.past.flatMap((own) => [own.checkpoint, own.start.checkpoint]));
      return [...distinct].reduce((sum, own) => sum + own.length, 0);
    };
    while (this.past.length > 1 && (this.past.length > MAX_STATES || bytes() > MAX_BYTES)) this.past.shift();
  }
}
