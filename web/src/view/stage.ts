/** Keeps the canvas up to date. It never waits for the engine: the last frame moves with the camera until the next comes. */

import { fromBase64 } from "../bytes";
import { byAxis, contains, intersection, max, sizeOf, spanOf, squaresOver } from "../geometry";
import type { Box, Cell, Frame, View } from "../protocol";
import type { Cause, Session } from "../session";
import { Signal } from "../signal";
import { Camera, type Point, type Pose, distance } from "./camera";
import { themeColours } from "./colours";
import { MAX_SCALE_FOR_SPECKS, type Overlay, Painter, RING_RADIUS } from "./painter";

/** A frame reaches so many pixels beyond the screen, for a pan to uncover. */
const MARGIN = 48;
/** A dense screen gets finer squares only up to about this many. */
const MAX_SQUARES = 2.5e6;
const GLIDE_MILLISECONDS = 220;
/** A side of a grid up to this long is fitted whole. */
const SHORT_SIDE = 64n;
/** A pattern that outgrows the view gets this much room, so that the view does not move at every frame. */
const ROOM_TO_GROW = 1.5;

export class Stage {
  readonly camera = new Camera();
  readonly painter: Painter;
  readonly overlay: Overlay = {};
  readonly painted = new Signal();
  readonly moved = new Signal();
  /** Whether the view keeps the live cells in it. */
  isFollowing = false;
  frame?: Frame;
  /** Where the pointer is while it is over the canvas, or where a finger last was. */
  pointer?: Point;
  #glide?: { from: Pose; to: Pose; start: number };
  /** The pose that the engine is looking for, unless the camera has been sent elsewhere since. */
  #sought?: Promise<Pose | undefined>;
  #isPaintDue = false;
  /** The view of the latest request, unless the cells have changed since. */
  #requested?: string;
  #isRequesting = false;
  #awaitingFrame: (() => void)[] = [];

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly session: Session,
  ) {
    this.painter = new Painter(canvas, this.camera);
    const measure = (): void => {
      this.camera.size = [Math.max(1, canvas.clientHeight), Math.max(1, canvas.clientWidth)];
    };
    measure();
    new ResizeObserver(() => {
      measure();
      if (this.isFollowing) this.#follow();
      this.#request();
      this.#paint();
    }).observe(canvas);
    session.changed.listen((cause) => {
      this.#onChange(cause);
    });
    // Asked for now, the next frame is made while this one is painted.
    session.advancing.listen(() => {
      void this.fresh();
    });
  }

  /** Where the camera is, or is gliding to. */
  get target(): Pose {
    return this.#glide?.to ?? this.camera.pose;
  }

  /** Whether the camera is gliding, or is waiting to be told where to. */
  get isUnderWay(): boolean {
    return this.#glide !== undefined || this.#sought !== undefined;
  }

  /** Whether there are live cells, and the screen shows none. */
  get hasLostCells(): boolean {
    return (
      !this.#glide && !this.isFollowing && this.session.facts.population > 0n && this.frame?.isBlank === true
    );
  }

  /** The user's own move, which ends any following. */
  moveTo(pose: Pose, isSmooth = false): void {
    [this.isFollowing, this.#sought] = [false, undefined];
    this.#moveTo(pose, isSmooth);
  }

  /** A move that has to wait for the engine. Any later move takes its place. */
  async seek(pose: Promise<Pose | undefined>): Promise<void> {
    this.#sought = pose;
    this.#showBusy();
    try {
      const found = await pose;
      if (found && this.#sought === pose) this.moveTo(found, true);
    } finally {
      if (this.#sought === pose) this.#sought = undefined;
      this.#showBusy();
    }
  }

  zoomBy(change: number, at: Point = this.camera.middle): void {
    this.moveTo(this.camera.moved(at, at, this.target.zoom + change), true);
  }

  show(box: Box): void {
    this.moveTo(this.camera.fitting(box), true);
  }

  /** Fits the live cells, and follows them. */
  fit(isSmooth = true): void {
    [this.isFollowing, this.#sought] = [true, undefined];
    this.#moveTo(this.#fitted(1), isSmooth);
  }

  recolour(): void {
    this.painter.colours = themeColours();
    this.repaint();
  }

  repaint(): void {
    if (this.#isPaintDue) return;
    this.#isPaintDue = true;
    this.#showBusy();
    requestAnimationFrame((now) => {
      this.#isPaintDue = false;
      this.#advanceGlide(now);
      this.#paint();
    });
  }

  /** Resolves once the frame is of the cells as they are now. */
  fresh(): Promise<void> {
    return new Promise((resolve) => {
      this.#awaitingFrame.push(resolve);
      this.#requested = undefined;
      this.#request();
    });
  }

  /** The view as a PNG, without the selection. */
  async picture(): Promise<Blob> {
    await this.fresh();
    this.painter.paint(this.session.facts.setting, this.frame, {});
    // `toBlob` waits for idle time, which can take seconds.
    return new Blob([fromBase64(this.canvas.toDataURL().replace(/^.*?,/, ""))], { type: "image/png" });
  }

  /** As far as the frame tells. */
  isAlive(cell: Cell): boolean {
    const { frame } = this;
    if (frame?.level !== 0) return false;
    const [row, col] = byAxis((axis) => Number(cell[axis] - frame.corner[axis]));
    return col >= 0 && col < frame.size[1] && (frame.shades[row * frame.size[1] + col] ?? 0) > 0;
  }

  speckAt(point: Point): Box | undefined {
    const specks = this.camera.scale < MAX_SCALE_FOR_SPECKS ? (this.frame?.specks ?? []) : [];
    return specks
      .map((speck) => ({ speck, gap: distance(this.painter.middleOf(speck), point) }))
      .filter(({ gap }) => gap < 1.5 * RING_RADIUS)
      .sort((a, b) => a.gap - b.gap)[0]?.speck;
  }

  #onChange(cause: Cause): void {
    // A frame that is on its way was asked for after the advance, and so shows it.
    if (cause !== "advanced" || !this.#isRequesting) this.#requested = undefined;
    if (cause === "opened") {
      this.frame = undefined;
      this.fit(false);
    } else if (this.isFollowing) {
      this.#follow();
    }
    this.#request();
  }

  /** The live cells, with the whole of each side of the grid that is not much longer. */
  #subject(): Box {
    const { bounds, setting } = this.session.facts;
    const span = spanOf(setting);
    const middle = byAxis((axis) => (setting.sides[axis] ?? 0n) / 2n);
    const cells: Box = bounds ?? [byAxis((axis) => middle[axis] - 20n), byAxis((axis) => middle[axis] + 20n)];
    const longest = max(SHORT_SIDE, 2n * max(...sizeOf(cells)));
    const end = (which: 0 | 1): Cell =>
      byAxis((axis) => ((setting.sides[axis] ?? longest + 1n) <= longest ? span : cells)[which][axis]);
    return [end(0), byAxis((axis) => max(end(0)[axis], end(1)[axis]))];
  }

  #fitted(room: number): Pose {
    const subject = this.#subject();
    return this.camera.fitting(
      subject,
      String(subject) === String(spanOf(this.session.facts.setting)) ? 1 : room,
    );
  }

  #follow(): void {
    const target = Object.assign(new Camera(), { pose: this.target, size: this.camera.size });
    const isInView = this.#subject().every((corner) => contains(target.visible(), corner));
    const wanted = this.#fitted(ROOM_TO_GROW);
    if (!isInView || wanted.zoom > target.pose.zoom + 2) this.#moveTo(wanted, !this.#glide);
  }

  #moveTo(pose: Pose, isSmooth: boolean): void {
    const to = Camera.confined(pose, spanOf(this.session.facts.setting));
    const glides = isSmooth && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#glide = glides ? { from: this.camera.pose, to, start: performance.now() - 16 } : undefined;
    if (!glides) this.camera.pose = to;
    this.#request();
    this.repaint();
    this.moved.emit();
  }

  #advanceGlide(now: number): void {
    if (!this.#glide) return;
    const { from, to, start } = this.#glide;
    const duration = GLIDE_MILLISECONDS + 15 * Math.abs(to.zoom - from.zoom);
    const left = 1 - Math.max(0, now - start) / duration;
    this.camera.pose = left > 0 ? this.camera.between(from, to, 1 - left ** 3) : to;
    if (left > 0) this.repaint();
    else this.#glide = undefined;
    this.#request();
  }

  #view(): View | undefined {
    const { size, pose } = this.camera;
    const density = Math.max(1, Math.min(devicePixelRatio, Math.sqrt(MAX_SQUARES / size[0] / size[1])));
    const level = Math.max(0, Math.ceil(-pose.zoom - Math.log2(density) - 1e-9));
    const cells = intersection(this.camera.visible(MARGIN), spanOf({ sides: [null, null] }));
    return cells && squaresOver(cells, level);
  }

  /** One request is out at a time, so a slow engine is asked only for the latest view. */
  #request(): void {
    const view = this.#view();
    const key = view && String([view.corner, view.size, view.level]);
    if (this.#isRequesting || !view || !this.session.state || key === this.#requested) return;
    [this.#requested, this.#isRequesting] = [key, true];
    this.#showBusy();
    const served = this.#awaitingFrame.splice(0);
    const done = (frame?: Frame): void => {
      [this.frame, this.#isRequesting] = [frame ?? this.frame, false];
      if (frame && frame.generation !== this.session.facts.generation) this.#requested = undefined;
      for (const resolve of served) resolve();
      this.repaint();
      this.#request();
    };
    // The session deals with a worker that has ended.
    this.session.engine.call("frame", view).then(done, () => {
      done();
    });
  }

  #paint(): void {
    this.painter.paint(this.session.facts.setting, this.frame, this.overlay);
    this.canvas.dataset.generation = String(this.frame?.generation ?? "");
    this.#showBusy();
    this.painted.emit();
  }

  /** The canvas is busy from the moment that it is out of date until it is painted. */
  #showBusy(): void {
    this.canvas.ariaBusy = String(this.#isPaintDue || this.#isRequesting || this.isUnderWay);
  }
}
