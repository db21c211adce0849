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
    only: { type: "string", default: "" },
  },
});
const [RUNS, SIDE, PLAY_SECONDS] = flags.quick ? [1, "256", 0.5] : [Number(flags.runs), "2048", 5];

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

function timeCommand({ steps, file, topology = "" }: Job): Timing {
  const input = file ? [file] : ["--soup", "50%", "--seed", "1", "--grid", SIDE, "--topology", topology];
  const start = performance.now();
  const printed = execFileSync(COMMAND, [...input, "-n", steps, "--threads", "1", "--to", "population"], {
    stdio: "pipe",
  });
  return { seconds: (performance.now() - start) / 1000, population: BigInt(printed.toString()) };
}

/** A new page has code that the browser has not optimised yet, as a visitor's has. */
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

/** By the page's clock, from the submission of a form until the status bar has a new value for one of its figures. */
async function timed(life: Life, id: string, action: () => Promise<void>): Promise<number> {
  const watch = await life.page.evaluateHandle(
    (own) => ({
      seconds: new Promise<number>((resolve) => {
        const figure = document.getElementById(own) as HTMLDataElement;
        const before = figure.value;
        let start = NaN;
        addEventListener("submit", () => (start = performance.now()), { capture: true, once: true });
        new MutationObserver(() => {
          if (figure.value !== before) resolve((performance.now() - start) / 1000);
        }).observe(figure, { attributes: true });
      }),
    }),
    id,
  );
  await action();
  const seconds = await watch.evaluate((own) => own.seconds);
  await life.idle();
  return seconds;
}

async function timePage(life: Life, { steps, file, topology = "" }: Job): Promise<Timing> {
  const opening = await timed(life, "population", () =>
    file
      ? life.openFile(basename(file), readFileSync(file))
      : life.openSoup({ rows: SIDE, cols: SIDE, topology }),
  );
  const running = await timed(life, "generation", () => life.setOff(`+${steps}`));
  return { seconds: opening + running, population: await life.figure("population") };
}

/** Frames a second: those that the browser offers, and those that show a new generation. */
function countFrames(life: Life): Promise<[offered: number, shown: number]> {
  return life.page.evaluate(async (seconds) => {
    const [shown, start] = [new Set<string | undefined>(), await new Promise<number>(requestAnimationFrame)];
    let [offered, now] = [0, start];
    for (; now < start + 1000 * seconds; offered++) {
      now = await new Promise<number>(requestAnimationFrame);
      shown.add(document.querySelector("canvas")?.dataset.generation);
    }
    return [offered / ((now - start) / 1000), shown.size / ((now - start) / 1000)];
  }, PLAY_SECONDS);
}

async function playSoup(life: Life, zoomKey: string): Promise<number[]> {
  await life.openSoup({ rows: SIDE, cols: SIDE });
  await life.keys(zoomKey, "+");
  const [idle] = await countFrames(life);
  await life.keys("Enter");
  return [idle, (await countFrames(life))[1]];
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

function row(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

const browser = await (flags.firefox ? firefox.launch(FIREFOX) : chromium.launch(CHROMIUM));
console.log(`${browser.browserType().name()} ${browser.version()}, the median of ${String(RUNS)}\n`);
row("Job", "Steps", "Command", "Page", "Ratio");
row("---", "---", "---", "---", "---");
for (const job of JOBS.filter(({ name }) => name.includes(flags.only))) {
  const [ofCommand, ofPage]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const [expected, found] = await withPage(
      browser,
      async (life) => [timeCommand(job), await timePage(life, job)] as const,
    );
    if (found.population !== expected.population) throw new Error(`${job.name}: the populations differ`);
    ofCommand.push(expected.seconds);
    ofPage.push(found.seconds);
  }
  const [command, page] = [median(ofCommand), median(ofPage)];
  row(job.name, job.steps, command.toPrecision(3), page.toPrecision(3), `${(page / command).toFixed(1)}×`);
}
console.log();
row(`A ${SIDE}² soup`, "Frames a second, paused", "Generations drawn a second");
row("---", "---", "---");
for (const [view, key] of Object.entries({ Whole: "f", "A pixel a cell": "1", "Eight pixels a cell": "8" })) {
  row(view, ...(await withPage(browser, (life) => playSoup(life, key))).map((rate) => rate.toFixed(1)));
}
await browser.close();
