/** Which cells are where on the screen. A point is in CSS pixels, down and then across. */

import { type Axis, byAxis, clamp, sizeOf } from "../geometry";
import type { Box, Cell, Pair } from "../protocol";

export type Point = Pair<number>;

export function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

export interface Pose {
  /** In 2⁻¹⁶ of a cell, since a `number` cannot tell cells apart beyond 2⁵³. */
  centre: Cell;
  /** A cell is 2 to this power of pixels wide. */
  zoom: number;
}

const FRACTION_BITS = 16n;
const FRACTIONS = 2 ** Number(FRACTION_BITS);
/** Here the whole plane is 256 pixels wide. */
const MIN_ZOOM = -56;
const MAX_ZOOM = 6;
const MAX_FITTED_SCALE = 24;
const FITTED_SHARE = 0.86;

export class Camera {
  pose: Pose = { centre: [0n, 0n], zoom: 3 };
  size: Point = [1, 1];

  /** The pixels of a cell. */
  get scale(): number {
    return 2 ** this.pose.zoom;
  }

  get middle(): Point {
    return byAxis((axis) => this.size[axis] / 2);
  }

  /** Of a cell's top or left edge. */
  pixelOf(axis: Axis, coordinate: bigint): number {
    return this.#pixelOf(axis, coordinate << FRACTION_BITS, this.pose);
  }

  cellAt(point: Point): Cell {
    return byAxis((axis) => this.#placeAt(axis, point[axis]) >> FRACTION_BITS);
  }

  /** The cells on the screen, or within so many pixels of it. */
  visible(margin = 0): Box {
    return [this.cellAt([-margin, -margin]), this.cellAt(byAxis((axis) => this.size[axis] + margin))];
  }

  /** At another zoom, with the place that is now at `from` brought to `to`. */
  moved(from: Point, to: Point, zoom = this.pose.zoom): Pose {
    return this.#holding(
      byAxis((axis) => this.#placeAt(axis, from[axis])),
      to,
      zoom,
    );
  }

  centredOn(cell: Cell, zoom = this.pose.zoom): Pose {
    return { ...this.fitting([cell, cell]), zoom };
  }

  /** With room for the box to grow by a factor. */
  fitting(box: Box, room = 1): Pose {
    const scales = byAxis((axis) => (this.size[axis] * FITTED_SHARE) / Number(sizeOf(box)[axis]) / room);
    const scale = Math.min(MAX_FITTED_SCALE, ...scales);
    // Cells of whole pixels are all one size.
    const zoom = Math.max(MIN_ZOOM, Math.log2(scale >= 3 ? Math.floor(scale) : scale));
    return { centre: byAxis((axis) => (box[0][axis] + box[1][axis] + 1n) << (FRACTION_BITS - 1n)), zoom };
  }

  /** With its centre within a box. */
  static confined({ centre, zoom }: Pose, [first, last]: Box): Pose {
    const inside = (axis: Axis): bigint =>
      clamp(centre[axis], first[axis] << FRACTION_BITS, (last[axis] + 1n) << FRACTION_BITS);
    return { centre: byAxis(inside), zoom };
  }

  /** So far along from one pose to another. The centre of the closer one crosses the screen evenly. */
  between(from: Pose, to: Pose, share: number): Pose {
    const anchor = (from.zoom > to.zoom ? from : to).centre;
    const mix = (a: number, b: number): number => a + (b - a) * share;
    const point = byAxis((axis) =>
      mix(this.#pixelOf(axis, anchor[axis], from), this.#pixelOf(axis, anchor[axis], to)),
    );
    return this.#holding(anchor, point, mix(from.zoom, to.zoom));
  }

  #pixelOf(axis: Axis, place: bigint, { centre, zoom }: Pose): number {
    return (Number(place - centre[axis]) / FRACTIONS) * 2 ** zoom + this.size[axis] / 2;
  }

  #placeAt(axis: Axis, pixel: number): bigint {
    return this.pose.centre[axis] + this.#fromMiddle(axis, pixel, this.pose.zoom);
  }

  #fromMiddle(axis: Axis, pixel: number, zoom: number): bigint {
    return BigInt(Math.round(((pixel - this.size[axis] / 2) / 2 ** zoom) * FRACTIONS));
  }

  #holding(place: Cell, point: Point, wanted: number): Pose {
    const zoom = clamp(wanted, MIN_ZOOM, MAX_ZOOM);
    return { centre: byAxis((axis) => place[axis] - this.#fromMiddle(axis, point[axis], zoom)), zoom };
  }
}
