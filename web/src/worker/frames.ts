/** What a view shows of a universe. */

import type { Universe } from "../../generated/engine";
import { byAxis, cellsOf, intersection, max, sizeOf, squaresOver } from "../geometry";
import type { Box, Bytes, Frame, Pair, View } from "../protocol";

/** Squares are gathered into buckets of this many a side. Buckets that touch hold one group. */
const BUCKET = 16;
/** A group that spans no more squares than this is a speck. */
const MAX_SPECK = 8;
/** With more lit squares than this, nobody is looking for a needle. */
const MAX_LIT = 20_000;
const THUMBNAIL_SQUARES = 64n;

export function frameOf(universe: Universe, bounds: Box | undefined, view: View): Frame {
  const generation = universe.generation();
  const part = bounds && intersection(bounds, cellsOf(view));
  if (!part)
    return { ...view, size: [0, 0], generation, shades: new Uint8Array(), isBlank: true, specks: [] };
  const shown = squaresOver(part, view.level);
  const shades = universe.shades(...shown.corner, ...shown.size, shown.level) as Bytes;
  const buckets = bucketsOf(shades, shown.size[1]);
  const specks = buckets ? specksOf(buckets).map((extent) => cellsOf(shown, ...extent)) : [];
  return { ...shown, generation, shades, isBlank: buckets?.size === 0, specks };
}

export function thumbnailOf(universe: Universe, bounds: Box): Frame {
  const level = ((max(...sizeOf(bounds)) - 1n) / THUMBNAIL_SQUARES).toString(2).replace(/^0/, "").length;
  return frameOf(universe, bounds, squaresOver(bounds, level));
}

/** The first and last lit squares of a bucket or a group. */
type Extent = Pair<Pair<number>>;

const KEYS_PER_ROW = 1 << 16;

function joined(a: Extent, b: Extent): Extent {
  return [
    byAxis((axis) => Math.min(a[0][axis], b[0][axis])),
    byAxis((axis) => Math.max(a[1][axis], b[1][axis])),
  ];
}

function bucketsOf(shades: Bytes, cols: number): Map<number, Extent> | undefined {
  const lit: number[] = [];
  for (let index = 0; index < shades.length; index++) {
    if (shades[index] && lit.push(index) > MAX_LIT) return undefined;
  }
  const buckets = new Map<number, Extent>();
  for (const index of lit) {
    const square = [Math.floor(index / cols), index % cols] as const;
    const key = Math.floor(square[0] / BUCKET) * KEYS_PER_ROW + Math.floor(square[1] / BUCKET);
    const extent = buckets.get(key);
    buckets.set(key, extent ? joined(extent, [square, square]) : [square, square]);
  }
  return buckets;
}

const NEIGHBOURS = [-KEYS_PER_ROW, 0, KEYS_PER_ROW].flatMap((row) => [row - 1, row, row + 1]);

function specksOf(buckets: ReadonlyMap<number, Extent>): Extent[] {
  const unseen = new Map(buckets);
  const groups: Extent[] = [];
  for (const [start, first] of unseen) {
    let group = first;
    const reached = [start];
    for (const key of reached) {
      for (const offset of NEIGHBOURS) {
        const extent = unseen.get(key + offset);
        if (!extent) continue;
        unseen.delete(key + offset);
        reached.push(key + offset);
        group = joined(group, extent);
      }
    }
    groups.push(group);
  }
  return groups.filter(([first, last]) =>
    byAxis((axis) => last[axis] - first[axis] < MAX_SPECK).every(Boolean),
  );
}
