/** Running out of memory, in a browser that gives a module only 32 MB. */

import { CHROMIUM } from "../browsers";
import { expect, test } from "./life";

test.use({ launchOptions: { ...CHROMIUM, args: ["--js-flags=--wasm-max-mem-pages=512"] } });

for (const [memory, message] of [
  [2 ** 24, /the memory limit is 16M/],
  [2 ** 30, /ran out of memory|the system refused/],
] as const) {
  test(`a run that needs too much under a limit of ${String(memory)} keeps the last state`, async ({
    life,
  }) => {
    await life.configure({ memory: String(memory) });
    await life.openSoup({ rows: "10240", cols: "10240" });
    const population = await life.figure("population");
    await life.setOff("20");
    await expect(life.notice).toContainText(message);
    await life.idle();
    await life.expectFigure("generation", 0);
    await life.expectFigure("population", population);
    await life.press("Undo");
    await life.press("Step");
    await life.expectFigure("generation", 1);
  });
}

test("a worker that is killed by a failed allocation is replaced", async ({ life }) => {
  await life.openNamed("acorn");
  await life.goTo("100");
  const before = await life.cells();
  await life.drop("vast.rle", "o", 30 << 20);
  await expect(life.notice).toContainText(
    "the browser ran out of memory; the pattern is kept at generation 100",
  );
  expect(await life.cells()).toBe(before);
  await life.press("Undo");
  await life.expectFigure("generation", 0);
});
