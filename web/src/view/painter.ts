/** Draws the grid, the latest frame of cells wherever the camera now is, and what helps to read them. */

import { type Axis, byAxis, clamp, intersection, spanOf } from "../geometry";
import type { Box, Cell, Frame, Setting } from "../protocol";
import type { Camera, Point } from "./camera";
import { type Colours, context, drawShades, themeColours } from "./colours";

const MIN_SCALE_FOR_LINES = 4.9;
/** Below this many pixels a cell, specks are marked. */
export const MAX_SCALE_FOR_SPECKS = 1.5;
/** With more specks than this, rings would hide each other. */
const MAX_RINGS = 64;
export const RING_RADIUS = 13;
/** Edges farther off the screen are drawn this far off it, since a canvas has single precision. */
const OVERHANG = 16;

export interface Overlay {
  selection?: Box;
  /** Cells that have been drawn, and that the frame may not have yet. */
  stroke?: { cells: Cell[]; alive: boolean };
}

type Rectangle = [x: number, y: number, width: number, height: number];

export class Painter {
  colours: Colours = themeColours();
  hasLines = true;
  readonly #pen: CanvasRenderingContext2D;
  readonly #squares = document.createElement("canvas");
  #drawn?: [Frame, Colours];
  /** The canvas's pixels in a CSS pixel. */
  #ratio = 1;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
  ) {
    this.#pen = context(canvas, { alpha: false });
  }

  paint(setting: Setting, frame: Frame | undefined, { selection, stroke }: Overlay): void {
    const [pen, { colours, camera }] = [this.#pen, this];
    this.#resize();
    const grid = this.#rectangle(spanOf(setting));
    if (!this.#coversCanvas(grid)) this.#fill(colours.outside, [0, 0, this.canvas.width, this.canvas.height]);
    this.#fill(colours.dead, grid);
    if (frame) this.#drawCells(frame);
    for (const cell of stroke?.cells ?? []) {
      this.#fill(stroke?.alive ? colours.alive : colours.dead, this.#rectangle([cell, cell]));
    }
    const shown = intersection(camera.visible(), spanOf(setting));
    if (shown && this.hasLines && camera.scale >= MIN_SCALE_FOR_LINES) this.#drawLines(shown);
    this.#drawEdges(setting, grid);
    if (frame && camera.scale < MAX_SCALE_FOR_SPECKS) this.#drawSpecks(frame.specks);
    if (selection) {
      const rectangle = this.#rectangle(selection);
      pen.globalAlpha = 0.16;
      this.#fill(colours.accent, rectangle);
      pen.globalAlpha = 1;
      this.#setStroke(colours.accent, 1.5);
      pen.strokeRect(...rectangle);
    }
  }

  middleOf([first, last]: Box): Point {
    return byAxis(
      (axis) => (this.camera.pixelOf(axis, first[axis]) + this.camera.pixelOf(axis, last[axis] + 1n)) / 2,
    );
  }

  #resize(): void {
    this.#ratio = devicePixelRatio;
    const [height, width] = byAxis((axis) => Math.max(1, Math.round(this.camera.size[axis] * this.#ratio)));
    if (this.canvas.width !== width || this.canvas.height !== height)
      Object.assign(this.canvas, { width, height });
  }

  #pixel(axis: Axis, coordinate: bigint): number {
    return Math.round(
      clamp(this.camera.pixelOf(axis, coordinate), -OVERHANG, this.camera.size[axis] + OVERHANG) *
        this.#ratio,
    );
  }

  #rectangle([first, last]: Box): Rectangle {
    const [y, x] = byAxis((axis) => this.#pixel(axis, first[axis]));
    const [bottom, right] = byAxis((axis) => this.#pixel(axis, last[axis] + 1n));
    return [x, y, Math.max(1, right - x), Math.max(1, bottom - y)];
  }

  #coversCanvas([x, y, width, height]: Rectangle): boolean {
    return x <= 0 && y <= 0 && x + width >= this.canvas.width && y + height >= this.canvas.height;
  }

  #fill(colour: string, rectangle: Rectangle): void {
    this.#pen.fillStyle = colour;
    this.#pen.fillRect(...rectangle);
  }

  #setStroke(colour: string, width: number, dashes: number[] = []): void {
    Object.assign(this.#pen, { strokeStyle: colour, lineWidth: width * this.#ratio });
    this.#pen.setLineDash(dashes.map((length) => length * this.#ratio));
  }

  #drawCells(frame: Frame): void {
    const side = this.camera.scale * 2 ** frame.level * this.#ratio;
    // While a frame for this zoom is on its way, one that is far coarser would only flash.
    if (frame.shades.length === 0 || (frame.level > 0 && side > 64)) return;
    if (this.#drawn?.[0] !== frame || this.#drawn[1] !== this.colours)
      drawShades(this.#squares, frame, this.colours);
    this.#drawn = [frame, this.colours];
    const [y, x] = byAxis((axis) => this.camera.pixelOf(axis, frame.corner[axis]) * this.#ratio);
    // Smoothing would dim a lone square, but squares of a pixel or less would drop out without it.
    this.#pen.imageSmoothingEnabled = side < 1;
    this.#pen.drawImage(this.#squares, x, y, frame.size[1] * side, frame.size[0] * side);
  }

  #drawLines(shown: Box): void {
    const [x, y, width, height] = this.#rectangle(shown);
    const thickness = Math.max(1, Math.floor(this.#ratio * (this.camera.scale > 12 ? 1 : 0.5)));
    for (const isTenth of [false, true]) {
      for (const axis of [0, 1] as const) {
        for (let line = shown[0][axis]; line <= shown[1][axis]; line++) {
          if ((line % 10n === 0n) !== isTenth) continue;
          const at = this.#pixel(axis, line);
          const colour = this.colours[isTenth ? "tenth-line" : "line"];
          this.#fill(colour, axis ? [at, y, thickness, height] : [x, at, width, thickness]);
        }
      }
    }
  }

  /** A wall is solid, and a seam is dashed. Both lie just outside the grid. */
  #drawEdges({ sides, hasSeams }: Setting, [x, y, width, height]: Rectangle): void {
    const [pen, out] = [this.#pen, 1.5 * this.#ratio];
    const [left, top, right, bottom] = [x - out, y - out, x + width + out, y + height + out];
    this.#setStroke(hasSeams ? this.colours.seam : this.colours.wall, 3, hasSeams ? [9, 6] : []);
    pen.beginPath();
    for (const row of sides[0] === null ? [] : [top, bottom]) {
      pen.moveTo(left - out, row);
      pen.lineTo(right + out, row);
    }
    for (const col of sides[1] === null ? [] : [left, right]) {
      pen.moveTo(col, top);
      pen.lineTo(col, bottom);
    }
    pen.stroke();
  }

  #drawSpecks(specks: readonly Box[]): void {
    const [pen, ratio] = [this.#pen, this.#ratio];
    this.#setStroke(this.colours.accent, 1.5);
    pen.beginPath();
    for (const speck of specks) {
      const middle = this.middleOf(speck);
      const [y, x] = byAxis((axis) => Math.round(middle[axis] * ratio));
      const [, , width, height] = this.#rectangle(speck);
      if (Math.max(width, height) < 4 * ratio)
        this.#fill(this.colours.alive, [x - ratio, y - ratio, 3 * ratio, 3 * ratio]);
      if (specks.length > MAX_RINGS) continue;
      pen.moveTo(x + RING_RADIUS * ratio, y);
      pen.arc(x, y, RING_RADIUS * ratio, 0, 2 * Math.PI);
    }
    pen.stroke();
  }
}
