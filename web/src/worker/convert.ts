/** Between the protocol's values and the module's. */

import * as wasm from "../../generated/engine";
import { MAX_COORDINATE, byAxis } from "../geometry";
import type { Box, Cell, Facts, Pair, Setting, TypedSetting } from "../protocol";
import { normalCount } from "../text";

/** The module would wrap a larger number in silence. */
export function coordinates(values: readonly bigint[]): BigInt64Array {
  if (values.some((value) => value !== BigInt.asIntN(64, value))) {
    throw new Error("coordinates are from -2^63 to 2^63-1");
  }
  return BigInt64Array.from(values);
}

export function edgesOf(box: Box): BigInt64Array {
  return coordinates(box.flat());
}

export function cellOf(values: BigInt64Array, start = 0): Cell {
  return byAxis((axis) => values[start + axis] ?? 0n);
}

export function boundsOf(universe: wasm.Universe): Box | undefined {
  const edges = universe.bounds();
  return edges && [cellOf(edges), cellOf(edges, 2)];
}

export function parseCount(text: string): bigint {
  return wasm.parseCount(normalCount(text));
}

/** An error calls the number `what`. */
export function parseUpTo(text: string, most: bigint, what: string): bigint {
  try {
    const count = parseCount(text);
    if (count > most) throw new Error(`the most is ${String(most)}`);
    return count;
  } catch (cause) {
    throw new Error(`${what}: ${(cause as Error).message}`, { cause });
  }
}

export function parseSides(sides: Pair<string>): BigUint64Array {
  return BigUint64Array.from(
    byAxis((axis) => parseUpTo(sides[axis], MAX_COORDINATE, axis ? "columns" : "rows")),
  );
}

export function parseSetting({ rule, topology, sides }: TypedSetting): wasm.Setting {
  return new wasm.Setting(rule, topology, sides && parseSides(sides));
}

export function factsOf(universe: wasm.Universe): Facts {
  const setting = JSON.parse(universe.setting()) as Omit<Setting, "sides"> & { sides: Pair<string | null> };
  const sides = byAxis((axis) => (setting.sides[axis] === null ? null : BigInt(setting.sides[axis])));
  return {
    generation: universe.generation(),
    population: universe.population(),
    bounds: boundsOf(universe),
    setting: { ...setting, sides },
  };
}
