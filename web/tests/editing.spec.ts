/** Drawing, and working on a selection. */

import { type Life, expect, pairs, printed, test } from "./life";

/** An empty plane, with cells of 16 pixels and (0, 0) in the middle. */
test.beforeEach(async ({ life }) => {
  await life.open("Empty grid", {}, "Start drawing");
  await life.keys("6");
  await life.idle();
});

function at(life: Life, row: number, col: number) {
  return life.point(16 * row, 16 * col);
}

async function drag(life: Life, from: [number, number], to: [number, number]) {
  await life.drag([await at(life, ...from), await at(life, ...to)]);
  await life.idle();
}

/** An L of four cells, selected. */
async function drawL(life: Life) {
  await drag(life, [0, 0], [2, 0]);
  await life.tap(await at(life, 2, 1));
  await life.press("Select");
  await drag(life, [0, 0], [2, 1]);
}

test("drawing and erasing are undone a stroke at a time @firefox", async ({ life }) => {
  await expect(life.button("Draw")).toHaveAttribute("aria-pressed", "true");
  await drag(life, [0, -4], [0, 4]);
  await life.tap(await at(life, 3, 3));
  await life.tap(await at(life, 0, 4));
  await life.press("Erase");
  await drag(life, [0, -6], [0, 1]);
  expect(await life.cells()).toBe(pairs("0,2 0,3 3,3"));
  for (const population of [9, 10, 9, 0]) {
    await life.press("Undo");
    await life.expectFigure("population", population);
  }
  await life.press("Redo");
  await life.expectFigure("population", 9);
  await life.keys("d");
  await life.tap(await at(life, 5, 5));
  await expect(life.button("Redo")).toBeDisabled();
});

test("a selection moves without taking along what it passes over", async ({ life }) => {
  await life.tap(await at(life, 0, 5));
  await drawL(life);
  await drag(life, [1, 0], [1, 4]);
  await drag(life, [1, 4], [4, 7]);
  expect(await life.cells()).toBe(pairs("0,5 3,7 4,7 5,7 5,8"));
  await life.press("Undo");
  expect(await life.cells()).toBe(pairs("0,4 0,5 1,4 2,4 2,5"));
});

test("a selection turns and flips", async ({ life }) => {
  await drawL(life);
  for (const [button, cells] of [
    ["Turn clockwise", "0,0 0,1 0,2 1,0"],
    ["Flip left to right", "0,0 0,1 0,2 1,2"],
    ["Flip top to bottom", "0,2 1,0 1,1 1,2"],
    ["Turn anticlockwise", "0,0 0,1 1,1 2,1"],
    ["Delete the cells", ""],
  ] as const) {
    await life.press(button);
    expect(await life.cells(), button).toBe(pairs(cells));
  }
});

test("a selection is copied, cut and pasted as RLE", async ({ life }) => {
  await drawL(life);
  await life.press("Copy as RLE");
  await expect(life.notice).toContainText("copied");
  const copied = await life.page.evaluate(() => navigator.clipboard.readText());
  expect(printed("--from rle -n 0", copied)).toBe(pairs("0,0 1,0 2,0 2,1"));
  await drag(life, [1, 0], [-5, 0]);
  await life.press("Pan tool");
  await life.tap(await at(life, 4, 4));
  await life.keys("ControlOrMeta+v");
  await life.expectFigure("population", 8);
  expect(await life.cells()).toBe(pairs("-6,0 -5,0 -4,0 -4,1 3,3 4,3 5,3 5,4"));
  await life.press("Cut");
  await life.expectFigure("population", 4);
  await life.press("Paste the last copy");
  await life.expectFigure("population", 8);
});

test("a new selection takes the cells that the last one covered @desktop", async ({ life }) => {
  await life.tap(await at(life, 0, 5));
  await drawL(life);
  await drag(life, [1, 0], [1, 4]);
  await life.keys("k", "a", "Delete");
  await life.expectFigure("population", 0);
});

test("edits keep within the walls, and what is too large is refused", async ({ life }) => {
  await life.open("Empty grid", { topology: "walled", rows: "5", cols: "5" }, "Start drawing");
  await life.keys("6");
  await drag(life, [0, 1], [0, 6]);
  await life.keys("a");
  await drag(life, [0, 1], [-7, -7]);
  expect(await life.cells()).toBe(pairs("0,0 0,1"));
  await life.openTab("Patterns");
  await life.dialog.getByLabel("Add to what is there").check();
  await life.press("pulsar");
  await expect(life.dialog.getByRole("alert")).toContainText("13x13 cells would not fit the 5x5 grid");
  await life.submit("block");
  expect(await life.cells()).toBe(pairs("0,0 0,1 1,1 1,2 2,1 2,2"));
});

test("a stroke holds a run only while it lasts, and cells too small to see are not drawn", async ({
  life,
}) => {
  await life.press("Play");
  await life.drag([await at(life, 0, -1), await at(life, 0, 1)]);
  await life.expectFigure("population", 3);
  const drawn = await life.figure("generation");
  await expect.poll(() => life.figure("generation")).toBeGreaterThan(drawn + 1n);
  await life.keys("Enter", "1", "[");
  await life.tap(await at(life, 4, 4));
  await expect(life.notice).toContainText("too small to draw on");
  await life.expectFigure("population", 3);
});
