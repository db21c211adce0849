/** Times the page beside the command on one thread, and counts its frames. `docs/web.md` has the method. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { type Browser, chromium, firefox } from "@playwright/test";
import { CHROMIUM, COMMAND, FIREFOX, GOLLY_PATTERNS } from "./browsers";
import { Life } from "./tests/life";

const { values: flags } = parseArgs({
  options: {
    firefox: { type: "boolean", default: false },
    quick: { type: "boolean", default: false },
    runs: { type: "string", default: "3" },
    simd: { type: "string", default: "auto" },
    only: { type: "string", default: "" },
  },
});
const [RUNS, SIDE, PLAY_SECONDS] = flags.quick ? [1, "256", 0.5] : [Number(flags.runs), "2048", 5];

const LEVELS = flags.simd.split(",");

interface Job {
  name: string;
  steps: string;
  /** Without one it is a soup. */
  file?: string;
  topology?: string;
}

function pattern(file: string, power: number): Job {
  return {
    name: file.replace(/\..*/, ""),
    steps: `2^${String(power)}`,
    file: join(GOLLY_PATTERNS, "HashLife", file),
  };
}

const JOBS = [
  { name: `${SIDE}² soup, torus`, steps: "1000", topology: "torus" },
  { name: `${SIDE}² soup, walled`, steps: "10000", topology: "walled" },
  pattern("metapixel-galaxy.mc.gz", 20),
  pattern("gotts-dots.mc", 36),
  pattern("unlimited-novelty.mc", 20),
  pattern("hexadecimal.mc.gz", 20),
  pattern("linear-propagator-p237228340.mc.gz", 24),
].slice(0, flags.quick ? 3 : undefined);

interface Timing {
  seconds: number;
  population: bigint;
}

/** Of the whole process. */
function timeCommand({ steps, file, topology = "" }: Job, level: string): Timing {
  const input = file ? [file] : ["--soup", "50%", "--seed", "1", "--grid", SIDE, "--topology", topology];
  const options = ["-n", steps, "--threads", "1", "--simd", level, "--to", "population"];
  const start = performance.now();
  const printed = execFileSync(COMMAND, [...input, ...options], { stdio: "pipe" });
  return { seconds: (performance.now() - start) / 1000, population: BigInt(printed.toString()) };
}

/** In a new page, as a visitor has it. */
async function withPage<T>(browser: Browser, work: (life: Life) => Promise<T>): Promise<T> {
  const context = await browser.newContext({
    viewport: { width: 1920, height: 1080 },
    reducedMotion: "reduce",
  });
  try {
    const life = new Life(await context.newPage());
    life.page.setDefaultTimeout(300_000);
    await life.load();
    return await work(life);
  } finally {
    await context.close();
  }
}

/** By the page's clock, from a press of Go until the status bar has the new generation. */
async function timePage(life: Life, { steps, file, topology = "" }: Job): Promise<Timing> {
  if (file) await life.openFile(basename(file), readFileSync(file));
  else await life.openSoup({ rows: SIDE, cols: SIDE, topology });
  await life.dialog.waitFor({ state: "hidden" });
  await life.idle();
  // A person takes longer than this to type a generation.
  await life.page.waitForTimeout(500);
  const watch = await life.page.evaluateHandle(() => ({
    seconds: new Promise<number>((resolve) => {
      const figure = document.getElementById("generation") as HTMLDataElement;
      const before = figure.value;
      let start = NaN;
      addEventListener("submit", () => (start = performance.now()), { capture: true });
      new MutationObserver(() => {
        if (figure.value !== before) resolve((performance.now() - start) / 1000);
      }).observe(figure, { attributes: true });
    }),
  }));
  await life.press("Go to");
  await life.fill({ generation: `+${steps}` });
  await life.press("Go");
  // Polling the page meanwhile would take time from it.
  return { seconds: await watch.evaluate((own) => own.seconds), population: await life.figure("population") };
}

/** The frames a second that show a new generation. */
function countFrames(life: Life): Promise<number> {
  return life.canvas.evaluate(async (canvas, seconds) => {
    const [shown, start] = [new Set<string | undefined>(), await new Promise<number>(requestAnimationFrame)];
    let now = start;
    while (now < start + 1000 * seconds) {
      now = await new Promise<number>(requestAnimationFrame);
      shown.add(canvas.dataset.generation);
    }
    return shown.size / ((now - start) / 1000);
  }, PLAY_SECONDS);
}

async function playSoup(life: Life, zoomKey: string): Promise<number> {
  await life.openSoup({ rows: SIDE, cols: SIDE });
  await life.keys(zoomKey, "+", "Enter");
  return countFrames(life);
}

/** The most that the browser can draw: it is given a ready picture of the canvas's size at every frame. */
async function drawNothingNew(life: Life): Promise<number> {
  await life.canvas.evaluate((canvas: HTMLCanvasElement) => {
    const picture = new ImageData(canvas.width, canvas.height);
    void (async (): Promise<never> => {
      for (;;) {
        canvas.dataset.generation = String(await new Promise(requestAnimationFrame));
        canvas.getContext("2d")?.putImageData(picture, 0, 0);
      }
    })();
  });
  return countFrames(life);
}

function row(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

const browser = await (flags.firefox ? firefox.launch(FIREFOX) : chromium.launch(CHROMIUM));
console.log(`${browser.browserType().name()} ${browser.version()}, the best of ${String(RUNS)}\n`);
row("Job", "Steps", "Page", ...LEVELS.map((level) => `Command, ${level}`));
row("---", "---", "---", ...LEVELS.map(() => "---"));
for (const job of JOBS.filter(({ name }) => name.includes(flags.only))) {
  const runs: Timing[][] = [];
  while (runs.length < RUNS) {
    const commands = LEVELS.map((level) => timeCommand(job, level));
    runs.push([await withPage(browser, (life) => timePage(life, job)), ...commands]);
  }
  if (new Set(runs.flat().map((own) => own.population)).size > 1)
    throw new Error(`${job.name}: the populations differ`);
  const best = (column: number): number => Math.min(...runs.map((own) => own[column]?.seconds ?? NaN));
  const beside = LEVELS.map(
    (_, index) => `${best(index + 1).toPrecision(3)} (${(best(0) / best(index + 1)).toFixed(1)}×)`,
  );
  row(job.name, job.steps, best(0).toPrecision(3), ...beside);
}
console.log();
row(`A ${SIDE}² soup`, "Frames a second");
row("---", "---");
for (const [view, key] of Object.entries({ Whole: "f", "A pixel a cell": "1", "Eight pixels a cell": "8" })) {
  row(view, (await withPage(browser, (life) => playSoup(life, key))).toFixed(1));
}
row("The browser's most", (await withPage(browser, drawNothingNew)).toFixed(1));
await browser.close();
