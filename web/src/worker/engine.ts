/** Holds one universe, and carries out the page's requests on it. */

import * as wasm from "../../generated/engine";
import { byAxis, placed, sizeOf, spanOf } from "../geometry";
import type { Box, Bytes, Cell, Change, Engine, Facts, Frame, Identity } from "../protocol";
import type { Selection, Settled, Source, Turn, TypedSetting, View } from "../protocol";
import { byteSize } from "../text";
import { boundsOf, cellOf, coordinates, edgesOf, factsOf, parseCount, parseSetting } from "./convert";
import { frameOf, thumbnailOf } from "./frames";
import { Piece } from "./piece";
import { load } from "./sources";

const MAX_GENERATION = 2n ** 128n - 1n;
const MAX_CLIPBOARD_BYTES = 32 * 2 ** 20;

/** An error that was raised on purpose. After any other, the module's objects cannot even be freed. */
export function isRefusal(error: unknown): error is Error {
  return error instanceof Error && error.name === "Error";
}

/** A piece that was just laid down. It can go elsewhere without taking along the cells that it covers. */
interface Floating {
  piece: Piece;
  beneath: wasm.Universe;
}

export class WasmEngine implements Engine {
  #held?: { universe: wasm.Universe; facts: Facts };
  /** If there is one, it is at the universe or on its way from there. */
  #run?: wasm.Run;
  #floating?: Floating;
  #memoryLimit = Infinity;

  constructor(private readonly watcher: { reached(generation: bigint): void }) {}

  limitMemory(bytes: number): void {
    wasm.limitMemory(BigInt(bytes));
    this.#memoryLimit = bytes;
    this.#endRun();
  }

  parseCount(text: string): bigint {
    return parseCount(text);
  }

  names(): string[] {
    return wasm.names();
  }

  thumbnail(source: Source): Frame | undefined {
    using universe = load(source, this.#memoryLimit).universe;
    const bounds = boundsOf(universe);
    return bounds && thumbnailOf(universe, bounds);
  }

  open(source: Source): ReturnType<Engine["open"]> {
    const { universe, steps, warnings = [] } = load(source, this.#memoryLimit);
    const change = this.#change(universe);
    if (source.kind === "file" && change.facts.population === 0n)
      warnings.push(`${source.name}: there are no live cells`);
    return { ...change, steps, warnings };
  }

  restore(checkpoint: Bytes): Facts {
    this.#endRun();
    return this.#hold(wasm.Universe.restore(checkpoint));
  }

  configure(typed: TypedSetting): Change {
    using setting = parseSetting(typed);
    return this.#change(setting.holding(this.#now.universe));
  }

  write(format: string): Bytes {
    return this.#written(this.#now.universe, format);
  }

  advance(goal: bigint, milliseconds: number): ReturnType<Engine["advance"]> {
    if (goal > MAX_GENERATION) throw new Error("the generation would exceed 2^128-1");
    return this.#withRun((run) =>
      run.advanceTowards(goal, milliseconds)
        ? { reached: goal, facts: this.#hold(run.universe()) }
        : { reached: run.reached() },
    );
  }

  rest(): Facts {
    const facts = this.#withRun((run) => this.#hold(run.universe()));
    // Some of its clusters may be further on than the next goal.
    this.#endRun();
    return facts;
  }

  frame(view: View): Frame {
    return frameOf(this.#now.universe, this.#now.facts.bounds, view);
  }

  boundsWithin(box: Box): Box | undefined {
    using cells = this.#now.universe.piece(edgesOf(box));
    return boundsOf(cells);
  }

  nextObject(after: Cell | undefined): Cell | undefined {
    const cell = this.#now.universe.nextObject(after && coordinates(after));
    return cell && cellOf(cell);
  }

  paint(cells: Cell[], alive: boolean): Change {
    return this.#change(this.#now.universe.painted(coordinates(cells.flat()), alive));
  }

  erase(selection: Selection): Change {
    return this.#change(this.#beneath(selection));
  }

  copy(selection: Selection): string {
    using piece = this.#pieceOf(selection);
    return new TextDecoder().decode(this.#written(piece.cells, "rle", MAX_CLIPBOARD_BYTES));
  }

  insert(source: Source, centre: Cell): ReturnType<Engine["insert"]> {
    const { universe, warnings = [] } = load(source, this.#memoryLimit);
    using cells = universe;
    const bounds = boundsOf(cells);
    if (!bounds) throw new Error(`${source.name}: there are no live cells to add`);
    using piece = Piece.of(cells, bounds);
    const corner = byAxis((axis) => centre[axis] - piece.size[axis] / 2n);
    using beneath = this.#now.universe.share();
    return { ...this.#lay(piece, "none", beneath, corner), warnings };
  }

  transform(selection: Selection, turn: Turn, by: Cell): ReturnType<Engine["transform"]> {
    using piece = this.#pieceOf(selection);
    using beneath = this.#beneath(selection);
    const { box } = selection;
    const [rows, cols] = sizeOf(box);
    // Division rounds towards 0, so four quarter turns end where they began.
    const slack = turn.endsWith("clockwise") ? (rows - cols) / 2n : 0n;
    const corner = byAxis((axis) => box[0][axis] + by[axis] + (axis ? -slack : slack));
    return this.#lay(piece, turn, beneath, corner);
  }

  identify(maxSteps: bigint): Identity {
    return JSON.parse(this.#now.universe.identify(maxSteps, this.watcher)) as Identity;
  }

  settle(maxSteps: bigint): Settled | null {
    return JSON.parse(this.#now.universe.settle(maxSteps, this.watcher)) as Settled | null;
  }

  get #now(): { universe: wasm.Universe; facts: Facts } {
    if (!this.#held) throw new Error("no pattern is open");
    return this.#held;
  }

  /** Takes the universe over. */
  #hold(universe: wasm.Universe): Facts {
    const facts = factsOf(universe);
    this.#held?.universe.free();
    this.#floating?.piece.cells.free();
    this.#floating?.beneath.free();
    [this.#held, this.#floating] = [{ universe, facts }, undefined];
    return facts;
  }

  /** Takes the universe over, and frees it if it is too large to be kept safe. */
  #change(universe: wasm.Universe): Change {
    try {
      const checkpoint = this.#written(universe, "checkpoint");
      this.#endRun();
      return { checkpoint, facts: this.#hold(universe) };
    } catch (error) {
      if (isRefusal(error)) universe.free();
      throw error;
    }
  }

  #withRun<T>(work: (run: wasm.Run) => T): T {
    try {
      return work((this.#run ??= new wasm.Run(this.#now.universe)));
    } catch (error) {
      if (isRefusal(error)) this.#endRun();
      throw error;
    }
  }

  #endRun(): void {
    this.#run?.free();
    this.#run = undefined;
  }

  #pieceOf({ box, floats }: Selection): Piece {
    return floats && this.#floating ? this.#floating.piece.turned("none") : Piece.of(this.#now.universe, box);
  }

  #beneath({ box, floats }: Selection): wasm.Universe {
    return floats && this.#floating
      ? this.#floating.beneath.share()
      : this.#now.universe.without(edgesOf(box));
  }

  #lay(lifted: Piece, turn: Turn, beneath: wasm.Universe, corner: Cell): Change & { box: Box } {
    using piece = lifted.turned(turn);
    const { sides } = this.#now.facts.setting;
    if (sides.some((side, axis) => side !== null && side < (piece.size[axis] ?? 0n))) {
      const grid = sides.map((side) => side ?? "∞").join("x");
      throw new Error(`${piece.size.join("x")} cells would not fit the ${grid} grid`);
    }
    const box = placed(corner, piece.size, spanOf({ sides }));
    const change = this.#change(beneath.with(piece.cells, ...box[0]));
    this.#floating = { piece: piece.turned("none"), beneath: beneath.share() };
    return { ...change, box };
  }

  #written(universe: wasm.Universe, format: string, limit = this.#memoryLimit): Bytes {
    const pieces: Uint8Array[] = [];
    let length = 0;
    universe.write(format, {
      take: (piece): string | undefined => {
        pieces.push(piece.slice());
        length += piece.length;
        const hint = ["mc", "checkpoint"].includes(format)
          ? ""
          : "; save it as a macrocell file or a checkpoint";
        return length > limit ? `as ${format} it would take more than ${byteSize(limit)}${hint}` : undefined;
      },
    });
    const bytes = new Uint8Array(length);
    pieces.reduce((offset, piece) => (bytes.set(piece, offset), offset + piece.length), 0);
    return bytes;
  }
}
