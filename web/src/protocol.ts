/** What the page and its workers exchange. Pairs are a row and then a column. */

export type Pair<T> = readonly [T, T];
export type Cell = Pair<bigint>;
export type Bytes = Uint8Array<ArrayBuffer>;

/** Its first and last cells. */
export type Box = Pair<Cell>;

/** A side is null if it is infinite. */
export interface Setting {
  rule: string;
  topology: string;
  hasSeams: boolean;
  sides: Pair<bigint | null>;
}

/** A rule and a grid, as typed. */
export interface TypedSetting {
  rule: string;
  topology: string;
  sides?: Pair<string>;
}

export interface Facts {
  generation: bigint;
  population: bigint;
  bounds: Box | undefined;
  setting: Setting;
}

export interface Change {
  facts: Facts;
  checkpoint: Bytes;
}

/** The options are the command's `--from`, `--alive` and `--grid`. */
export interface FileSource {
  kind: "file";
  name: string;
  bytes: Bytes;
  format?: string;
  alive?: string;
  sides?: Pair<string>;
}

export type Source =
  | FileSource
  | { kind: "named"; name: string }
  | { kind: "soup"; name: string; setting: TypedSetting; sides: Pair<string>; density: number; seed: string }
  | { kind: "empty"; name: string; setting: TypedSetting };

/** It floats if it was just moved or pasted. It then leaves out the cells that it has come to cover. */
export interface Selection {
  box: Box;
  floats: boolean;
}

export type Turn = "none" | "clockwise" | "anticlockwise" | "left-right" | "top-bottom";

/** Squares whose side is 2 to the power of `level` cells, from a corner on. */
export interface View {
  corner: Cell;
  size: Pair<number>;
  level: number;
}

/** The part of a view that has live cells. */
export interface Frame extends View {
  generation: bigint;
  /** Row by row: 0 for an empty square, and up to 255 for a full one. */
  shades: Bytes;
  isBlank: boolean;
  /** Around each group of cells that is small and alone enough to be missed. */
  specks: Box[];
}

export interface CensusRow {
  code: string;
  name: string | null;
  count: string;
}

export interface Identity {
  kind: string;
  name: string | null;
  apgcode: string | null;
  from: string | null;
  period: string | null;
  speed: string | null;
  population: Pair<string> | null;
  heat: number | null;
  volatility: number | null;
  emits: CensusRow[] | null;
  census: CensusRow[] | null;
  bound: string | null;
}

export interface Settled {
  lifespan: string;
  period: string;
  population: string;
  census: CensusRow[];
  wallCensus: CensusRow[];
}

/** Everything that a worker does. A call that fails leaves its pattern as it was. */
export interface Engine {
  limitMemory(bytes: number): void;
  parseCount(text: string): bigint;
  names(): string[];
  /** The whole of a small pattern, if it can be read. */
  thumbnail(source: Source): Frame | undefined;

  open(source: Source): Change & { steps: bigint | undefined; warnings: string[] };
  restore(checkpoint: Bytes): Facts;
  configure(setting: TypedSetting): Change;
  write(format: string): Bytes;

  /** Works for about so long. The facts come once it is there. */
  advance(goal: bigint, milliseconds: number): { reached: bigint; facts?: Facts };
  /** Makes the last whole state of an unfinished advance the present one. */
  rest(): Facts;

  frame(view: View): Frame;
  boundsWithin(box: Box): Box | undefined;
  nextObject(after: Cell | undefined): Cell | undefined;

  paint(cells: Cell[], alive: boolean): Change;
  erase(selection: Selection): Change;
  /** As RLE. */
  copy(selection: Selection): string;
  /** Lays a pattern over the cells, as near to a place as the grid allows. */
  insert(source: Source, centre: Cell): Change & { box: Box; warnings: string[] };
  /** Turns the cells in a box about its middle, and moves them as far as the grid allows. */
  transform(selection: Selection, turn: Turn, by: Cell): Change & { box: Box };

  identify(maxSteps: bigint): Identity;
  settle(maxSteps: bigint): Settled | null;
}

/** A worker's first message is the compiled module, and the others are these. */
export interface Request {
  method: keyof Engine;
  args: unknown[];
}

/** Each request gets one reply, after any number of warnings and progress reports. A crash is a worker's last. */
export type Reply =
  | { kind: "value"; value: unknown }
  | { kind: "warning" | "error" | "crash"; message: string }
  | { kind: "progress"; generation: bigint };
