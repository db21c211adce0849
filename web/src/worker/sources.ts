/** Makes a universe from each kind of source. */

import * as wasm from "../../generated/engine";
import type { Source } from "../protocol";
import { byteSize } from "../text";
import { parseSetting, parseSides, parseUpTo } from "./convert";

export interface Loaded {
  universe: wasm.Universe;
  steps?: bigint;
  warnings?: string[];
}

export function load(source: Source, memoryLimit: number): Loaded {
  switch (source.kind) {
    case "file": {
      const { bytes, name, format, alive, sides } = source;
      using input = wasm.read(bytes, name, format, alive, sides && parseSides(sides));
      return { universe: input.universe, steps: input.steps, warnings: input.warnings };
    }
    case "named":
      return { universe: wasm.Universe.named(source.name) };
    case "empty": {
      using setting = parseSetting(source.setting);
      return { universe: setting.soup(new BigUint64Array(2), 0, 0n) };
    }
    case "soup": {
      using setting = parseSetting(source.setting);
      const sides = parseSides(source.sides);
      // The library would make its cells only when asked, but the page stores them all at once.
      const bytes = sides.reduce((product, side) => product * Number(side), 1 / 8);
      if (bytes > memoryLimit) {
        throw new Error(
          `the soup needs ${byteSize(bytes)}, and the memory limit is ${byteSize(memoryLimit)}`,
        );
      }
      return {
        universe: setting.soup(sides, source.density, parseUpTo(source.seed, 2n ** 64n - 1n, "seed")),
      };
    }
  }
}
