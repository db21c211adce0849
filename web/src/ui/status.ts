/** The figures, and the cards that come and go over the grid. */

import type { App } from "../app";
import { contains, sizeOf, spanOf } from "../geometry";
import { SPEEDS } from "../player";
import type { Setting } from "../protocol";
import { bareRule, count, superscript } from "../text";
import { byId, element, setText } from "./dom";
import { attempt } from "./notice";

/** Quicker work shows no progress. */
const PATIENCE_MILLISECONDS = 250;

export class Status {
  readonly #speed = element("speed", HTMLInputElement);
  readonly #isNarrow = matchMedia("(width < 1140px)");
  #slowTimer?: number;
  #isSlow = false;

  constructor(private readonly app: App) {
    const { session, player, stage } = app;
    this.#speed.max = String(SPEEDS.length - 1);
    this.#speed.addEventListener("input", () => (player.speed = this.#speed.valueAsNumber));
    byId("stop").addEventListener("click", () => {
      session.stop();
    });
    byId("find").addEventListener("click", () => {
      stage.fit();
    });
    byId("offer").addEventListener("click", () => {
      stage.isFollowing = true;
      attempt(() => player.goTo(session.state?.goal ?? 0n));
    });
  }

  update(): void {
    const { session, player, stage, editor } = this.app;
    const { generation, population, setting } = session.facts;
    const name = session.state?.name ?? "";
    byId("status").classList.toggle("ready", session.state !== undefined);
    setText(byId("name"), name);
    if (name && !document.title.startsWith(`${name} – `)) document.title = `${name} – lifewarp`;
    setText(byId("setting-summary"), summary(setting));
    this.#figure("generation", generation);
    this.#figure("population", population);
    const cell = stage.pointer && stage.camera.cellAt(stage.pointer);
    setText(byId("pointer"), cell && contains(spanOf(setting), cell) ? cell.join(", ") : "");
    setText(byId("scale"), scaleText(stage.camera.pose.zoom));

    const { label = "" } = SPEEDS[player.speed] ?? {};
    [this.#speed.valueAsNumber, this.#speed.ariaValueText] = [player.speed, label];
    setText(byId("speed-label"), label);

    stage.canvas.dataset.tool = editor.tool;
    byId("selection-bar").hidden = editor.tool !== "select";
    const size = editor.selection && sizeOf(editor.selection).map((side) => count(side, 7));
    setText(byId("selection-size"), size?.join(" × ") ?? "Drag to select");
    byId("find").hidden = !stage.hasLostCells || editor.tool !== "pan";
    this.#updateBusy();
    this.#updateOffer();
  }

  #figure(id: string, value: bigint): void {
    const data = element(id, HTMLDataElement);
    data.value = data.title = String(value);
    setText(data, count(value, this.#isNarrow.matches ? 10 : 19));
  }

  #updateOffer(): void {
    const { session, editor } = this.app;
    const goal = session.state?.goal ?? 0n;
    byId("offer").hidden = goal <= session.facts.generation || this.#isSlow || editor.tool !== "pan";
    setText(byId("offer"), `Go to generation ${count(goal)}`);
  }

  #updateBusy(): void {
    const { session, player } = this.app;
    const [job] = session.jobs;
    // While it plays, only a stride that takes long counts.
    const isBusy = job !== undefined && (!player.isPlaying || job.progress !== undefined);
    document.body.ariaBusy = String(isBusy || !session.state);
    if (!isBusy) {
      clearTimeout(this.#slowTimer);
      [this.#slowTimer, this.#isSlow] = [undefined, false];
    } else {
      this.#slowTimer ??= setTimeout(() => {
        this.#isSlow = true;
        session.jobsChanged.emit();
      }, PATIENCE_MILLISECONDS);
    }
    byId("busy").hidden = !this.#isSlow;
    if (!job || !this.#isSlow) return;
    setText(byId("busy-label"), job.isStopped ? "Stopping" : job.label);
    setText(byId("stop"), job.isStopped ? "Stop now" : "Stop");
    const [bar, { progress }] = [element("progress", HTMLProgressElement), job];
    if (progress)
      bar.value = Number(progress.reached - progress.from) / Number(progress.goal - progress.from);
    else bar.removeAttribute("value");
    const left = progress && `At generation ${count(progress.reached)}`;
    setText(byId("busy-detail"), left ?? "");
  }
}

function summary({ rule, topology, sides }: Setting): string {
  const size = sides.map((side) => (side === null ? "∞" : count(side, 7))).join(" × ");
  return `${bareRule(rule)} · ${topology === "infinite" ? "infinite plane" : `${size} ${topology.replace("-", " ")}`}`;
}

/** Cells to pixels, as Golly has it. */
function scaleText(zoom: number): string {
  const ratio = 2 ** Math.abs(zoom);
  const text =
    ratio < 1000 ? String(Number(ratio.toFixed(ratio < 3 ? 1 : 0))) : `2${superscript(Math.round(-zoom))}`;
  return zoom >= 0 ? `1:${text}` : `${text}:1`;
}
