/** Keeps the work and the preferences in the browser's database. `docs/web.md` gives the format. */

import { createStore, delMany, get, set, update } from "idb-keyval";
import type { State } from "./history";
import type { Pose } from "./view/camera";

const VERSION = 1;
/** So many tabs' work is kept. */
const MAX_TABS = 8;

const [TAB_KEY, IN_USE_KEY] = ["lifewarp tab", "lifewarp tab in use"];

function newName(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

export interface Work {
  state: State;
  pose: Pose;
  isFollowing: boolean;
  speed: number;
  isPlaying: boolean;
}

export interface Preferences {
  theme?: "light" | "dark";
  memoryLimit?: number;
  hasPlot?: boolean;
  hasLines?: boolean;
}

export class Storage {
  readonly #store = createStore("lifewarp", "page");
  /** What this tab was called before a reload, or what the tab that it is a duplicate of is called. */
  #formerTab?: string;
  #tab = newName();
  #next?: Work;
  #writing?: Promise<void>;
  /** The state that is in the database, which need not be written again when only the view has moved. */
  #written?: State;

  async preferences(): Promise<Preferences> {
    return (await get<Preferences>("preferences", this.#store)) ?? {};
  }

  prefer(preferences: Preferences): Promise<void> {
    return update<Preferences>("preferences", (old) => ({ ...old, ...preferences }), this.#store);
  }

  /** This tab's work, or in a new tab the latest of any. */
  async load(): Promise<Work | undefined> {
    this.#takeName();
    const tabs = (await get<string[]>("tabs", this.#store)) ?? [];
    const tab = tabs.find((own) => own === this.#formerTab) ?? tabs.at(-1);
    if (tab === undefined) return undefined;
    const stored = await get<{ version: number; state: State }>(`state ${tab}`, this.#store);
    const view = await get<Omit<Work, "state">>(`view ${tab}`, this.#store);
    if (stored && stored.version !== VERSION) throw new Error("it was saved by a later version of this page");
    return stored && view && { state: stored.state, ...view };
  }

  /** Of the calls that come during a write, only the last is written. */
  save(work: Work): Promise<void> {
    this.#next = work;
    return (this.#writing ??= this.#writeAll().finally(() => (this.#writing = undefined)));
  }

  /** From now on it is written under another name, so work that could not be opened stays as it is. */
  leaveStored(): void {
    this.#tab = newName();
  }

  /** A duplicate of a tab gets its session storage too, but finds the name still in use. */
  #takeName(): void {
    this.#formerTab = sessionStorage.getItem(TAB_KEY) ?? undefined;
    if (!sessionStorage.getItem(IN_USE_KEY)) this.#tab = this.#formerTab ?? this.#tab;
    sessionStorage.setItem(IN_USE_KEY, "yes");
    addEventListener("pageshow", () => sessionStorage.setItem(IN_USE_KEY, "yes"));
    addEventListener("pagehide", () => sessionStorage.removeItem(IN_USE_KEY));
  }

  async #writeAll(): Promise<void> {
    const tab = this.#tab;
    sessionStorage.setItem(TAB_KEY, tab);
    for (let work = this.#next; work; work = this.#next) {
      this.#next = undefined;
      const { state, ...view } = work;
      let dropped: string[] = [];
      let isListed = false as boolean;
      const listed = (tabs: string[] = []): string[] => {
        const all = [...tabs.filter((other) => other !== tab), tab];
        [dropped, isListed] = [all.splice(0, all.length - MAX_TABS), tabs.includes(tab)];
        return all;
      };
      const writeState = (): Promise<void> => set(`state ${tab}`, { version: VERSION, state }, this.#store);
      const isNew = state !== this.#written;
      // All start at once, so that a reload just after an edit does not cut them short.
      await Promise.all([
        isNew && writeState(),
        set(`view ${tab}`, view, this.#store),
        update("tabs", listed, this.#store),
      ]);
      if (!isNew && !isListed) await writeState();
      this.#written = state;
      await delMany(
        dropped.flatMap((old) => [`state ${old}`, `view ${old}`]),
        this.#store,
      );
    }
  }
}
