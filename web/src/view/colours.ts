/** The theme's colours, which the style sheet owns, in the form that a canvas needs. */

import type { Frame } from "../protocol";

const NAMES = ["dead", "alive", "faint", "outside", "line", "tenth-line", "wall", "seam", "accent"] as const;

export type Colours = Record<(typeof NAMES)[number], string> & {
  /** A pixel for each shade. */
  ramp: Uint32Array;
};

export function context(
  canvas: HTMLCanvasElement,
  settings?: CanvasRenderingContext2DSettings,
): CanvasRenderingContext2D {
  const found = canvas.getContext("2d", settings);
  if (!found) throw new Error("this browser cannot draw on a canvas");
  return found;
}

export function themeColours(): Colours {
  const style = getComputedStyle(document.documentElement);
  const named = Object.fromEntries(NAMES.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  const colours = named as Omit<Colours, "ramp">;
  const stops = [colours.faint, style.getPropertyValue("--middling").trim(), colours.alive].map(channels);
  const bytes = new Uint8ClampedArray(4 * 256);
  bytes.set([...channels(colours.dead), 255]);
  for (let shade = 1; shade < 256; shade++) {
    const along = ((shade - 1) / 254) * 2;
    const stop = Math.min(Math.floor(along), 1);
    const [from = [], to = []] = stops.slice(stop);
    bytes.set([...from.map((own, index) => own + ((to[index] ?? 0) - own) * (along - stop)), 255], 4 * shade);
  }
  return { ...colours, ramp: new Uint32Array(bytes.buffer) };
}

/** Of a colour such as `#ffd866`. */
function channels(colour: string): number[] {
  return [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
}

/** Fresh memory for every frame would cost more than filling it. */
let pixels = new Uint32Array();

/** Gives a canvas a pixel for each square. */
export function drawShades(canvas: HTMLCanvasElement, { size, shades }: Frame, { ramp }: Colours): void {
  if (shades.length === 0) return;
  if (pixels.length < shades.length) pixels = new Uint32Array(2 * shades.length);
  lookUp(shades, ramp, pixels);
  if (canvas.width !== size[1] || canvas.height !== size[0]) [canvas.height, canvas.width] = size;
  const image = new ImageData(new Uint8ClampedArray(pixels.buffer, 0, 4 * shades.length), size[1]);
  context(canvas, { alpha: false }).putImageData(image, 0, 0);
}

/** Four at a time, since checking the bounds costs more than the look-up does. */
function lookUp(shades: Uint8Array, ramp: Uint32Array, into: Uint32Array): void {
  const fours = new Uint32Array(shades.buffer, 0, shades.length >> 2);
  for (let index = 0; index < fours.length; index++) {
    const four = fours[index] ?? 0;
    const at = index << 2;
    into[at] = ramp[four & 255] ?? 0;
    into[at + 1] = ramp[(four >> 8) & 255] ?? 0;
    into[at + 2] = ramp[(four >> 16) & 255] ?? 0;
    into[at + 3] = ramp[four >>> 24] ?? 0;
  }
  for (let at = shades.length & ~3; at < shades.length; at++) into[at] = ramp[shades[at] ?? 0] ?? 0;
}
