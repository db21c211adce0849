/** Small pictures of patterns, which follow the theme. */

import type { App } from "../app";
import type { Client } from "../client";
import { byAxis } from "../geometry";
import type { Frame, Source } from "../protocol";
import { type Colours, context, drawShades } from "../view/colours";
import { make } from "./dom";

const SIDE = 144;
const MARGIN = 14;
const MAX_SCALE = 20;
const MIN_SCALE_FOR_GAPS = 7;

const frames = new WeakMap<HTMLCanvasElement, Frame>();

/** It stays blank if the pattern cannot be read, as with an object that is too large to have a code. */
export function thumbnail({ stage }: App, engine: Client, source: Source): HTMLCanvasElement {
  const canvas = make("canvas", { width: SIDE, height: SIDE, className: "thumbnail", ariaHidden: "true" });
  engine.call("thumbnail", source).then(
    (frame) => {
      if (frame) frames.set(canvas, frame);
      draw(canvas, stage.painter.colours);
    },
    () => undefined,
  );
  return canvas;
}

export function recolourThumbnails(colours: Colours): void {
  for (const canvas of document.querySelectorAll<HTMLCanvasElement>(".thumbnail")) draw(canvas, colours);
}

function draw(canvas: HTMLCanvasElement, colours: Colours): void {
  const [frame, pen, squares] = [frames.get(canvas), context(canvas), make("canvas")];
  if (!frame) return;
  const scale = Math.max(1, Math.min(MAX_SCALE, Math.floor((SIDE - MARGIN) / Math.max(...frame.size))));
  const [height, width] = byAxis((axis) => frame.size[axis] * scale);
  const [top, left] = [Math.floor((SIDE - height) / 2), Math.floor((SIDE - width) / 2)];
  drawShades(squares, frame, colours);
  pen.clearRect(0, 0, SIDE, SIDE);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(squares, left, top, width, height);
  for (let at = 0; scale >= MIN_SCALE_FOR_GAPS && at <= SIDE; at += scale) {
    pen.clearRect(left + at - 1, 0, 2, SIDE);
    pen.clearRect(0, top + at - 1, SIDE, 2);
  }
}
