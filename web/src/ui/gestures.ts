/** The mouse, the pen and fingers on the canvas. */

import type { App } from "../app";
import type { Drag } from "../editor";
import { byAxis, contains } from "../geometry";
import { type Point, distance } from "../view/camera";
import { attempt, notify } from "./notice";

/** A press that strays no farther than this is a click. */
const CLICK_PIXELS = 5;
const WHEEL_PIXELS_PER_DOUBLING = 200;
/** A pinch on a touchpad comes as a wheel with Ctrl, in small steps. */
const PINCH_PIXELS_PER_DOUBLING = 70;
const PIXELS_PER_LINE = 33;

interface Press {
  start: Point;
  hasStrayed: boolean;
  pans: boolean;
  drag?: Drag;
  resumes?: boolean;
}

export class Gestures {
  readonly #down = new Map<number, Point>();
  #press?: Press;

  constructor(
    private readonly app: App,
    private readonly onHover: () => void,
  ) {}

  listen(): void {
    const { app } = this;
    const { canvas } = app.stage;
    canvas.addEventListener("pointerdown", this.#onDown.bind(this));
    canvas.addEventListener("pointermove", this.#onMove.bind(this));
    canvas.addEventListener("pointerup", this.#onUp.bind(this));
    canvas.addEventListener("pointercancel", this.#onUp.bind(this));
    canvas.addEventListener("wheel", this.#onWheel.bind(this), { passive: false });
    canvas.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType !== "touch") this.#hover(undefined);
    });
    canvas.addEventListener("dblclick", (event) => {
      if (app.editor.tool === "pan" && !app.stage.isUnderWay)
        app.stage.zoomBy(event.shiftKey ? -1 : 1, this.#pointOf(event));
    });
    // Or a quick stroke would start a fling, which swallows the next tap.
    canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    // The right button pans.
    canvas.addEventListener("contextmenu", (event) => {
      event.preventDefault();
    });
  }

  #pointOf({ clientX, clientY }: MouseEvent): Point {
    const { top, left } = this.app.stage.canvas.getBoundingClientRect();
    return [clientY - top, clientX - left];
  }

  #hover(point: Point | undefined): void {
    const { stage, editor } = this.app;
    stage.pointer = point;
    const isOnSelection = point && editor.selection && contains(editor.selection, stage.camera.cellAt(point));
    const isOnSpeck = point && editor.tool === "pan" && stage.speckAt(point);
    stage.canvas.dataset.over = isOnSelection ? "selection" : isOnSpeck ? "speck" : "";
    this.onHover();
  }

  #onDown(event: PointerEvent): void {
    const point = this.#pointOf(event);
    this.app.stage.canvas.setPointerCapture(event.pointerId);
    this.#down.set(event.pointerId, point);
    this.#hover(point);
    this.#endDrag();
    const isAlone = this.#down.size === 1;
    const pans = !isAlone || event.button !== 0 || this.app.editor.tool === "pan";
    this.#press = { start: point, hasStrayed: !isAlone, pans };
    // A finger may be the first of two, so it draws only once it moves or lifts.
    if (!pans && event.pointerType !== "touch") this.#startDrag(this.#press);
  }

  #onMove(event: PointerEvent): void {
    const [press, point, { stage }] = [this.#press, this.#pointOf(event), this.app];
    this.#hover(point);
    if (!press || !this.#down.has(event.pointerId)) return;
    press.hasStrayed ||= distance(press.start, point) > CLICK_PIXELS;
    if (press.pans && !press.hasStrayed) return;
    const before = this.#spread();
    this.#down.set(event.pointerId, point);
    if (!press.pans && press.hasStrayed && !press.drag) this.#startDrag(press);
    if (press.pans) {
      const after = this.#spread();
      const zoom = stage.camera.pose.zoom + Math.log2(after.width / before.width);
      stage.moveTo(stage.camera.moved(before.middle, after.middle, zoom));
    }
    press.drag?.move(stage.camera.cellAt(point));
  }

  #onUp(event: PointerEvent): void {
    const press = this.#press;
    if (!press || !this.#down.delete(event.pointerId)) return;
    if (!press.hasStrayed && !press.drag && event.type === "pointerup") {
      if (press.pans) this.#visitSpeck(press.start);
      else this.#startDrag(press);
    }
    this.#endDrag();
    if (this.#down.size === 0) this.#press = undefined;
  }

  #onWheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    const isPinch = event.ctrlKey && Math.abs(pixels) < 50;
    this.app.stage.zoomBy(
      -pixels / (isPinch ? PINCH_PIXELS_PER_DOUBLING : WHEEL_PIXELS_PER_DOUBLING),
      this.#pointOf(event),
    );
  }

  /** The middle of the first two pointers, and how far apart they are. */
  #spread(): { middle: Point; width: number } {
    const [first = [0, 0], second = first] = this.#down.values();
    return {
      middle: byAxis((axis) => (first[axis] + second[axis]) / 2),
      width: Math.max(1, distance(first, second)),
    };
  }

  #startDrag(press: Press): void {
    const { stage, editor, player } = this.app;
    if (editor.tool !== "select" && stage.camera.scale < 1) {
      press.pans = true;
      notify("The cells are too small to draw on here.", {
        label: "Zoom in",
        run: () => {
          stage.moveTo(stage.camera.centredOn(stage.camera.cellAt(press.start), 4), true);
        },
      });
      return;
    }
    // A stroke holds the run for as long as it lasts, but a selection must stay on its cells.
    press.resumes = player.isPlaying && editor.tool !== "select";
    player.pause();
    press.drag = editor.startDrag(stage.camera.cellAt(press.start));
  }

  #endDrag(): void {
    const { drag, resumes } = this.#press ?? {};
    if (!this.#press || !drag) return;
    this.#press.drag = undefined;
    attempt(async () => {
      await drag.end();
      if (resumes) await this.app.player.play();
    });
  }

  #visitSpeck(point: Point): void {
    const { stage, session } = this.app;
    const speck = stage.speckAt(point);
    if (!speck) return;
    const bounds = session.engine.call("boundsWithin", speck);
    attempt(() => stage.seek(bounds.then((box) => stage.camera.fitting(box ?? speck))));
  }
}
