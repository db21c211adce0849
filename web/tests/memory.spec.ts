/** Running out of memory, in a browser that gives a module only 48 MB. */

import { CHROMIUM } from "../browsers";
import { expect, test } from "./life";

test.use({ launchOptions: { ...CHROMIUM, args: ["--js-flags=--wasm-max-mem-pages=768"] } });

for (const [memory, message] of [
  [2 ** 24, /the memory limit is 16M/],
  [2 ** 30, /ran out of memory|the system refused/],
] as const) {
  test(`a run that needs too much under a limit of ${String(memory)} keeps the last state`, async ({
    life,
  }) => {
    await life.configure({ memory: String(memory) });
    await life.openSoup({ rule: "B2/S", topology: "infinite", rows: "30", cols: "30" });
    await life.goTo("20");
    const before = await life.cells();
    await life.setOff("1e9");
    await expect(life.notice).toContainText(message);
    await life.idle();
    expect(await life.cells()).toBe(before);
    await life.press("Step");
    await life.expectFigure("generation", 21);
  });
}

test("a worker that is killed by a failed allocation is replaced", async ({ life }) => {
  await life.openNamed("acorn");
  await life.goTo("100");
  const before = await life.cells();
  await life.openFile("vast.rle", Buffer.alloc(45 << 20, "o"));
  await expect(life.notice).toContainText(
    "the browser ran out of memory; the pattern is kept at generation 100",
  );
  expect(await life.cells()).toBe(before);
  await life.press("Undo");
  await life.expectFigure("generation", 0);
});
