/** What the canvas shows, and moving about it. */

import { GLIDER, type Life, expect, printed, test } from "./life";

async function expectCellAt(life: Life, down: number, across: number, cell: string) {
  await life.tap(await life.point(down, across));
  await expect(life.page.locator("#pointer")).toHaveText(cell);
}

test("a drag pans, exactly even beyond 2^53", async ({ life }) => {
  await life.openText("#CXRLE Pos=4611686018427387904,-4611686018427387904\nx = 1, y = 1\no!");
  await life.keys("6");
  await expectCellAt(life, 0, 0, "-4611686018427387904, 4611686018427387904");
  await life.drag([await life.point(0, 0), await life.point(32, -80)]);
  await expectCellAt(life, 0, 0, "-4611686018427387906, 4611686018427387909");
});

test("the wheel zooms smoothly about the pointer @desktop", async ({ life }) => {
  await life.page.emulateMedia({ reducedMotion: "no-preference" });
  await life.openText("o!");
  await life.keys("4");
  await expect(life.page.locator("#scale")).toHaveText("1:4");
  await life.idle();
  await expectCellAt(life, 40, 120, "10, 30");
  await life.page.mouse.wheel(0, -400);
  await expect(life.page.locator("#scale")).toHaveText("1:16");
  await life.idle();
  await expect(life.page.locator("#pointer")).toHaveText("10, 30");
});

test("two fingers zoom and pan, and do not draw @phone", async ({ life }) => {
  await life.openText("o!");
  await life.keys("4", "d");
  await life.drag(
    [await life.point(0, -20), await life.point(48, -80)],
    [await life.point(0, 20), await life.point(48, 80)],
  );
  await expect(life.page.locator("#scale")).toHaveText("1:16");
  await life.press("Pan tool");
  await expectCellAt(life, 0, 0, "-3, 0");
  await life.expectFigure("population", 1);
});

test("each square's shade is that of its count, at every level @desktop", async ({ life }) => {
  await life.openSoup({ topology: "infinite", rows: "400", cols: "333", density: "5" });
  // It is now stored as cells, and not on a boundary of any square.
  await life.keys("a", "Shift+ArrowUp", "Shift+ArrowUp", "Shift+ArrowUp", "Shift+ArrowLeft");
  const cells = (await life.cells())
    .trim()
    .split("\n")
    .map((line) => line.split(" ").map(Number));
  await life.keys("m", "f", "1");
  for (let level = 0; level <= 5; level++) {
    await life.idle();
    const counts = new Map<string, number>();
    for (const square of cells.map((cell) => String(cell.map((own) => own >> level))))
      counts.set(square, (counts.get(square) ?? 0) + 1);
    const histogram = new Map<number, number>();
    for (const count of counts.values()) histogram.set(count, (histogram.get(count) ?? 0) + 1);
    const pixels = Object.values(await life.colours())
      .sort((a, b) => b - a)
      .slice(1);
    // Far out, counts that are near each other share a shade.
    if (level <= 3) expect(pixels).toEqual([...histogram.values()].sort((a, b) => b - a));
    expect(pixels.reduce((sum, own) => sum + own)).toBe(counts.size);
    await life.press("Zoom out");
  }
});

test("walls and seams are drawn apart", async ({ life }) => {
  const edges = async () => [(await life.pixelsOf("wall")) > 0, (await life.pixelsOf("seam")) > 0];
  await life.openText(GLIDER);
  expect(await edges()).toEqual([false, false]);
  await life.configure({ topology: "walled", rows: "20", cols: "20" });
  expect(await edges()).toEqual([true, false]);
  await life.configure({ topology: "torus" });
  expect(await edges()).toEqual([false, true]);
});

test("a few cells on a huge grid are easy to find", async ({ life }) => {
  const job = "1000000000 1000000000\n3\n5 5\n500000000 500000000\n500000000 500000001\n0\n";
  await life.openText(job);
  await life.press("Show the whole grid");
  await life.idle();
  expect(await life.pixelsOf("accent")).toBeGreaterThan(20);
  await life.tap(await life.point(4, 4));
  await expect(life.page.locator("#scale")).toHaveText("1:24");
  await expectCellAt(life, 0, -12, "500000000, 500000000");

  await life.press("Go to the next object");
  await life.idle();
  await expectCellAt(life, 0, 0, "5, 5");
  await life.keys(...Array<string>(8).fill("ArrowDown"));
  await life.press("Find the live cells");
  await life.idle();
  expect(await life.pixelsOf("accent")).toBeGreaterThan(20);
  await life.expectFigure("population", BigInt(printed("--to population", job)));
});

test("after Fit the view follows the cells", async ({ life }) => {
  await life.openText(GLIDER);
  await expect(life.button("Fit and follow the cells")).toHaveAttribute("aria-pressed", "true");
  await life.goTo("4e9");
  await expectCellAt(life, 0, 0, "1000000001, 1000000001");
  await life.press("Zoom out");
  await life.goTo("8e9");
  await expect(life.button("Find the live cells")).toBeVisible();
});
