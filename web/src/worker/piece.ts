/** Cells that have been lifted off a universe. */

import type { Universe } from "../../generated/engine";
import { byAxis, sizeOf } from "../geometry";
import type { Box, Cell, Turn } from "../protocol";
import { cellOf, coordinates, edgesOf } from "./convert";

/** Its cells are on the plane, in a box of `size` that starts at (0, 0). */
export class Piece implements Disposable {
  private constructor(
    readonly cells: Universe,
    readonly size: Cell,
  ) {}

  static of(universe: Universe, box: Box): Piece {
    using cells = universe.piece(edgesOf(box));
    const home = cellOf(coordinates(byAxis((axis) => -box[0][axis])));
    return new Piece(cells.shifted(...home), cellOf(coordinates(sizeOf(box))));
  }

  turned(turn: Turn): Piece {
    switch (turn) {
      case "none":
        return new Piece(this.cells.share(), this.size);
      case "top-bottom":
      case "left-right": {
        const isRows = turn === "top-bottom";
        // On the plane a flip changes signs.
        using flipped = this.cells.flipped(isRows);
        const cells = isRows
          ? flipped.shifted(this.size[0] - 1n, 0n)
          : flipped.shifted(0n, this.size[1] - 1n);
        return new Piece(cells, this.size);
      }
      case "clockwise":
      case "anticlockwise": {
        using transposed = new Piece(this.cells.transposed(), [this.size[1], this.size[0]]);
        return transposed.turned(turn === "clockwise" ? "left-right" : "top-bottom");
      }
    }
  }

  [Symbol.dispose](): void {
    this.cells.free();
  }
}
