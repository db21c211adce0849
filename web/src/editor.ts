/** The tools, the selection, and the edits that they make. */

import { boxOf, byAxis, contains, intersection, line, placed, sizeOf, spanOf } from "./geometry";
import type { Box, Cell, Selection, Source, Turn } from "./protocol";
import type { Session } from "./session";
import { Signal } from "./signal";
import type { Point } from "./view/camera";
import type { Stage } from "./view/stage";

export const TOOLS = ["pan", "draw", "erase", "select"] as const;
export type Tool = (typeof TOOLS)[number];

/** What a drag does with the cells that it passes. */
export interface Drag {
  move(cell: Cell): void;
  end(): Promise<void>;
}

/** Sends what has changed whenever the last edit is done, so that a slow engine does not fall behind a drag. */
class Feeder {
  #sent: Promise<void> = Promise.resolve();
  #isWaiting = false;
  #isFirst = true;

  constructor(private readonly send: (continues: boolean) => Promise<void>) {}

  poke(): void {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    this.#sent = this.#sent.then(() => {
      const continues = !this.#isFirst;
      this.#isWaiting = this.#isFirst = false;
      return this.send(continues);
    });
    // `done` reports it.
    this.#sent.catch(() => undefined);
  }

  done(): Promise<void> {
    return this.#sent;
  }
}

export class Editor {
  readonly changed = new Signal();
  /** The last selection that was copied. */
  copied?: string;
  #tool: Tool = "pan";
  #selection?: Selection;

  constructor(
    private readonly session: Session,
    private readonly stage: Stage,
  ) {
    session.changed.listen((cause) => {
      if (cause === "opened" || cause === "returned") this.select(undefined);
      else if (this.#selection) this.select(this.#selection.box, this.#selection.floats);
    });
  }

  get tool(): Tool {
    return this.#tool;
  }

  set tool(tool: Tool) {
    this.#tool = tool;
    if (tool !== "select") this.select(undefined);
    this.changed.emit();
  }

  get selection(): Box | undefined {
    return this.#selection?.box;
  }

  select(wanted: Box | undefined, floats = false): void {
    const box = (this.stage.overlay.selection = wanted && intersection(wanted, this.#span));
    this.#selection = box && { box, floats };
    if (this.#selection) this.#tool = "select";
    this.stage.repaint();
    this.changed.emit();
  }

  /** A drag of the present tool, which is not "pan". */
  startDrag(cell: Cell): Drag {
    this.stage.moveTo(this.stage.camera.pose);
    if (this.#tool !== "select")
      return this.#stroke(cell, this.#tool === "draw" && !this.stage.isAlive(cell));
    return this.selection && contains(this.selection, cell)
      ? this.#carry(cell, this.selection)
      : this.#frame(cell);
  }

  async transform(turn: Turn, by: Cell = [0n, 0n], continues = false): Promise<void> {
    if (!this.#selection) return;
    await this.session.edit(async (engine) => {
      // An edit before this one may have moved it.
      const change = await engine.call("transform", this.#selected, turn, by);
      this.#selection &&= { box: change.box, floats: true };
      return change;
    }, continues);
  }

  async erase(): Promise<void> {
    if (this.#selection) await this.session.edit((engine) => engine.call("erase", this.#selected));
  }

  copy(): Promise<string> {
    const { session } = this;
    return session.queue(
      { label: "Copying" },
      async () => (this.copied = await session.engine.call("copy", this.#selected)),
    );
  }

  /** Lays a pattern at a point or in the middle of the view, selected, ready to be dragged to its place. */
  async insert(source: Source, point?: Point): Promise<void> {
    const { camera } = this.stage;
    const centre = camera.cellAt(point ?? camera.middle);
    this.stage.moveTo(camera.pose);
    const { box, warnings } = await this.session.edit((engine) => engine.call("insert", source, centre));
    this.select(box, true);
    if (!box.every((corner) => contains(camera.visible(), corner))) this.stage.show(box);
    this.session.warn(warnings);
  }

  get #span(): Box {
    return spanOf(this.session.facts.setting);
  }

  get #selected(): Selection {
    if (!this.#selection) throw new Error("nothing is selected");
    return this.#selection;
  }

  #stroke(start: Cell, alive: boolean): Drag {
    const { stage } = this;
    const stroke = (stage.overlay.stroke = { cells: [] as Cell[], alive });
    let [last, sent] = [start, 0];
    const feeder = new Feeder(async (continues) => {
      const cells = stroke.cells.slice(sent);
      sent += cells.length;
      await this.session.edit((engine) => engine.call("paint", cells, alive), continues);
    });
    const add = (cells: Cell[]): void => {
      const inside = cells.filter((cell) => contains(this.#span, cell));
      if (inside.length === 0) return;
      stroke.cells = stroke.cells.concat(inside);
      stage.repaint();
      feeder.poke();
    };
    add([start]);
    return {
      move: (cell): void => {
        // A zoom during the stroke can put the pointer anywhere.
        add(stage.camera.scale >= 1 && contains(stage.camera.visible(500), last) ? line(last, cell) : []);
        last = cell;
      },
      end: async (): Promise<void> => {
        await feeder.done().finally(async () => {
          await stage.fresh();
          if (stage.overlay.stroke === stroke) stage.overlay.stroke = undefined;
        });
      },
    };
  }

  #frame(start: Cell): Drag {
    this.select(undefined);
    return {
      move: (cell): void => {
        this.select(boxOf(start, cell));
      },
      end: () => Promise.resolve(),
    };
  }

  #carry(start: Cell, box: Box): Drag {
    let wanted = box;
    const feeder = new Feeder((continues) =>
      this.transform(
        "none",
        byAxis((axis) => wanted[0][axis] - this.#selected.box[0][axis]),
        continues,
      ),
    );
    return {
      move: (cell): void => {
        const next = placed(
          byAxis((axis) => box[0][axis] + cell[axis] - start[axis]),
          sizeOf(box),
          this.#span,
        );
        if (String(next) === String(wanted)) return;
        wanted = next;
        feeder.poke();
      },
      end: () => feeder.done(),
    };
  }
}
