/** Cells and boxes. Coordinates are 64-bit, which a `number` cannot hold. */

import type { Box, Cell, Pair, Setting, View } from "./protocol";

export type Axis = 0 | 1;

export const MIN_COORDINATE = -(2n ** 63n);
export const MAX_COORDINATE = 2n ** 63n - 1n;

export function byAxis<T>(of: (axis: Axis) => T): Pair<T> {
  return [of(0), of(1)];
}

export function min<T extends bigint | number>(a: T, b: T): T {
  return a < b ? a : b;
}

export function max<T extends bigint | number>(a: T, b: T): T {
  return a > b ? a : b;
}

export function clamp<T extends bigint | number>(value: T, least: T, most: T): T {
  return max(least, min(value, most));
}

export function boxOf(a: Cell, b: Cell): Box {
  return [byAxis((axis) => min(a[axis], b[axis])), byAxis((axis) => max(a[axis], b[axis]))];
}

export function sizeOf([first, last]: Box): Cell {
  return byAxis((axis) => last[axis] - first[axis] + 1n);
}

export function middleOf([first, last]: Box): Cell {
  return byAxis((axis) => (first[axis] + last[axis] + 1n) >> 1n);
}

export function contains([first, last]: Box, cell: Cell): boolean {
  return byAxis((axis) => first[axis] <= cell[axis] && cell[axis] <= last[axis]).every(Boolean);
}

export function intersection(a: Box, b: Box): Box | undefined {
  const first = byAxis((axis) => max(a[0][axis], b[0][axis]));
  const last = byAxis((axis) => min(a[1][axis], b[1][axis]));
  return first[0] <= last[0] && first[1] <= last[1] ? [first, last] : undefined;
}

/** Every cell of a grid. */
export function spanOf({ sides }: Pick<Setting, "sides">): Box {
  return [
    byAxis((axis) => (sides[axis] === null ? MIN_COORDINATE : 0n)),
    byAxis((axis) => (sides[axis] ?? MAX_COORDINATE + 1n) - 1n),
  ];
}

/** A box of this size, moved as little as brings it within `span`. */
export function placed(corner: Cell, size: Cell, span: Box): Box {
  const first = byAxis((axis) => clamp(corner[axis], span[0][axis], span[1][axis] - size[axis] + 1n));
  return [first, byAxis((axis) => first[axis] + size[axis] - 1n)];
}

/** The squares of a level that hold a box. They start at multiples of their side, so panning does not reshape them. */
export function squaresOver([first, last]: Box, level: number): View {
  const shift = BigInt(level);
  return {
    corner: byAxis((axis) => (first[axis] >> shift) << shift),
    size: byAxis((axis) => Number((last[axis] >> shift) - (first[axis] >> shift)) + 1),
    level,
  };
}

/** The cells of a view's squares from `first` to `last`, or of them all. */
export function cellsOf(
  { corner, size, level }: View,
  first: Pair<number> = [0, 0],
  last: Pair<number> = [size[0] - 1, size[1] - 1],
): Box {
  const edge = (axis: Axis, square: number): bigint => corner[axis] + (BigInt(square) << BigInt(level));
  return [byAxis((axis) => edge(axis, first[axis])), byAxis((axis) => edge(axis, last[axis] + 1) - 1n)];
}

/** The cells of a straight stroke, without the first. */
export function line(from: Cell, to: Cell): Cell[] {
  const gap = byAxis((axis) => Number(to[axis] - from[axis]));
  const length = Math.max(...gap.map(Math.abs));
  return Array.from({ length }, (_, index) =>
    byAxis((axis) => from[axis] + BigInt(Math.round((gap[axis] * (index + 1)) / length))),
  );
}
