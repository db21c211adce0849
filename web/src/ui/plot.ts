/** The population at the generations that have been shown. */

import type { App } from "../app";
import { max, min } from "../geometry";
import type { Cause } from "../session";
import { count } from "../text";
import { byId, element, setText } from "./dom";

interface Sample {
  generation: bigint;
  population: bigint;
}

/** Beyond twice this many, every other sample is dropped, and they are taken half as often. */
const SAMPLES = 250;
/** An axis is logarithmic if its far end is this many times as far as the median sample. */
const MAX_LINEAR_SKEW = 30;
/** Generations that were skipped get a dashed line if they take up this share of the axis. */
const MIN_GAP = 0.05;
const DRAW_MILLISECONDS = 100;

export class Plot {
  #samples: Sample[] = [];
  /** Of the frames, one in so many is kept. The latest stands in until then. */
  #stride = 1;
  #frames = 0;
  #isDrawDue = false;

  constructor(private readonly app: App) {
    app.session.changed.listen((cause) => {
      this.#add(cause);
    });
  }

  draw(): void {
    const samples = this.#samples;
    const [first, last] = [samples[0], samples.at(-1)];
    byId("plot").hidden = this.app.preferences.hasPlot === false || samples.length < 2;
    if (byId("plot").hidden || !first || !last) return;
    const populations = samples.map((own) => own.population);
    const [least, most] = [populations.reduce(min), populations.reduce(max)];
    const across = shares(samples.map((own) => own.generation - first.generation));
    const up = shares(
      populations.map((own) => own - least),
      across.isLogarithmic,
    );
    const points = across.shares.map(
      (x, index) => `${x.toFixed(4)},${(1 - (up.shares[index] ?? 0)).toFixed(4)}`,
    );
    const isAfterGap = (index: number): boolean =>
      (across.shares[index] ?? 0) - (across.shares[index - 1] ?? 1) > MIN_GAP &&
      (samples[index]?.generation ?? 0n) > (samples[index - 1]?.generation ?? 0n) + 1n;
    const path = (id: string, draws: (index: number) => boolean): void => {
      const moves = points.map((point, index) => (index > 0 && draws(index) ? "L" : "M") + point);
      element(id, SVGPathElement).setAttribute("d", moves.join(" "));
    };
    path("plot-line", (index) => !isAfterGap(index));
    path("plot-gaps", isAfterGap);
    element("plot-area", SVGPathElement).setAttribute("d", `M0,1 ${points.join(" ")} 1,1z`);
    setText(byId("plot-range"), [...new Set([least, most])].map((own) => count(own, 6)).join(" – "));
    setText(byId("plot-from"), count(first.generation, 6));
    setText(byId("plot-to"), count(last.generation, 6));
    setText(
      byId("plot-scale"),
      up.isLogarithmic ? "log–log" : across.isLogarithmic ? "log time" : "generation",
    );
  }

  #add(cause: Cause): void {
    const { generation, population } = this.app.session.facts;
    if (cause !== "advanced") {
      this.#samples = cause === "opened" ? [] : this.#samples.filter((own) => own.generation < generation);
      if (this.#samples.length < SAMPLES) this.#stride = 1;
      this.#frames = 0;
    } else if (this.#frames++ % this.#stride !== 0 || this.#samples.at(-1)?.generation === generation) {
      this.#samples.pop();
    }
    if (this.#samples.push({ generation, population }) > 2 * SAMPLES) {
      this.#samples = this.#samples.filter((_, index) => index % 2 === 0);
      this.#stride *= 2;
    }
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    setTimeout(() => {
      this.#isDrawDue = false;
      this.draw();
    }, DRAW_MILLISECONDS);
  }
}

/** Each value's place along an axis that runs from 0 to the greatest. */
function shares(values: bigint[], mayBeLogarithmic = true): { shares: number[]; isLogarithmic: boolean } {
  const sorted = values.map(Number).sort((a, b) => a - b);
  const [median, most] = [sorted[(sorted.length - 1) >> 1] ?? 0, sorted.at(-1) ?? 0];
  const isLogarithmic = mayBeLogarithmic && median > 0 && most > MAX_LINEAR_SKEW * median;
  const scaled = isLogarithmic ? Math.log1p : (value: number): number => value;
  return {
    shares: values.map((value) => (most ? scaled(Number(value)) / scaled(most) : 0.5)),
    isLogarithmic,
  };
}
