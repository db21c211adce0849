/** Getting a pattern in. */

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { GLIDER, expect, pairs, printed, run, test } from "./life";

const GLIDER_CELLS = pairs("0,1 1,2 2,0 2,1 2,2");

test("a file opens in every format @desktop", async ({ life }) => {
  const formats = ["job", "board", "csv", "pairs", "rle", "mc", "plaintext", "life106", "pbm", "checkpoint"];
  const files = formats.map((to, seed) =>
    run(["--soup", "40%", "--grid", "19x23", "--seed", String(seed), "-n", "0", "--to", to]),
  );
  const utf16 = Buffer.from(`\ufeff${GLIDER}`, "utf16le");
  files.push(
    Buffer.from("xp2_7"),
    readFileSync("../tests/cases/life105_blocks.lif"),
    gzipSync(GLIDER),
    utf16,
  );
  for (const [index, file] of files.entries()) {
    await life.openFile(`file ${String(index)}`, file);
    await expect(life.page.locator("#name")).toHaveText(`file ${String(index)}`);
    expect(await life.cells()).toBe(printed(formats[index] === "pairs" ? "--from pairs -n 0" : "-n 0", file));
  }
});

test("a file can be chosen or dropped, and text can be pasted", async ({ life }) => {
  await life.openFile("block.cells", Buffer.from("OO\nOO\n"));
  await life.expectFigure("population", 4);
  await life.drop("glider.rle", GLIDER);
  await expect(life.page).toHaveTitle("glider.rle – lifewarp");
  expect(await life.cells()).toBe(GLIDER_CELLS);
  await life.page.evaluate(() => navigator.clipboard.writeText("3o!"));
  await life.keys("ControlOrMeta+v");
  await life.expectFigure("population", 3);
});

test("a named pattern is picked from pictures, or found by a search", async ({ life }) => {
  await life.openNamed("acorn");
  expect(await life.cells()).toBe(printed("--pattern acorn -n 0"));
  await life.openTab("Patterns");
  await life.fill({ search: "pentad" });
  await expect(life.dialog.locator("#gallery button:visible")).toHaveText(["pentadecathlon"]);
  await life.fill({ search: "glidr" });
  await life.page.keyboard.press("Enter");
  await expect(life.dialog.getByRole("alert")).toContainText('did you mean "glider"');
  await life.fill({ search: "LWSS" });
  await life.page.keyboard.press("Enter");
  await life.expectFigure("population", 9);
});

test("a bad input gets the library's message, and leaves the pattern", async ({ life }) => {
  await life.openText(GLIDER);
  await life.openFile("short.txt", Buffer.from("4 4\n2\n0 0\n1 x\n5\n"));
  await expect(life.dialog.getByRole("alert")).toContainText(/^short\.txt: line 4: .*"x"/);
  await life.press("Close", life.dialog);
  await life.openTab("Soup");
  for (const [fields, message] of [
    [{ rows: "many" }, 'rows: expected a number, found "many"'],
    [{ rows: "1e9", cols: "1e9" }, "the soup needs"],
    [{ rows: "9", cols: "9", seed: "2^64" }, "seed: the most is"],
  ] as const) {
    await life.fill(fields);
    await life.press("Make a soup");
    await expect(life.dialog.getByRole("alert")).toContainText(message);
  }
  await life.press("Close", life.dialog);
  expect(await life.cells()).toBe(GLIDER_CELLS);
});

test("what cannot be read as it came can be read with options", async ({ life }) => {
  await life.drop("board.txt", "XOX\nXXO\n");
  await expect(life.notice).toContainText("name the live symbol");
  await life.press("Options");
  await life.fill({ alive: "O" });
  await life.submit("Open");
  expect(await life.cells()).toBe(pairs("0,1 1,2"));
});

test("a warning is shown", async ({ life }) => {
  await life.openText("3 3\n2\n0 0\n7 7\n1\n");
  await expect(life.notice).toContainText("outside");
  await life.drop("export.rle", "");
  await expect(life.notice).toContainText("export.rle: there are no live cells");
  await life.press("Step");
  await expect(life.notice).toBeHidden();
  await life.openText("#CXRLE Pos=5000000000,0\nx = 1, y = 1\no!");
  await life.save("rle");
  await expect(life.notice).toContainText("Golly cannot open");
});

test("the rule, the size and the topology can be set", async ({ life }) => {
  const summary = life.page.locator("#setting-summary");
  await life.openText(GLIDER);
  await life.configure({ rule: "b36/s23", topology: "torus", rows: "9", cols: "13" });
  await expect(summary).toHaveText("B36/S23 · 9 × 13 torus");
  const centred = pairs("3,6 4,7 5,5 5,6 5,7");
  expect(await life.cells()).toBe(centred);
  await life.configure({ rule: "B3/S23:T0,20" });
  await expect(summary).toHaveText("B3/S23 · 20 × ∞ tube");

  await life.menu("Rule and grid");
  for (const [fields, message] of [
    [{ rule: "B9/S23" }, "B9"],
    [{ rule: "B03/S23", topology: "infinite" }, "B0"],
    [{ rule: "B3/S23", topology: "walled", rows: "2", cols: "2" }, "outside the 2x2 grid"],
  ] as const) {
    await life.fill(fields);
    await life.press("Apply");
    await expect(life.dialog.getByRole("alert")).toContainText(message);
  }
  await life.press("Close", life.dialog);
  await expect(summary).toHaveText("B3/S23 · 20 × ∞ tube");
  expect(await life.cells()).toBe(centred);
});
