/** The page's cells are the command's. */

import { readFileSync } from "node:fs";
import { expect, printed, run, test } from "./life";

test.describe("@firefox", () => {
  test("a job offers its own steps", async ({ life }) => {
    const job = printed("--soup 30% --grid 70x131 --seed 5 -n 0 --to job").replace(/\d+\s*$/, "1234\n");
    await life.openFile("job.txt", Buffer.from(job));
    await life.press("Go to generation 1,234");
    await life.expectFigure("generation", 1234);
    await expect(life.page.locator("#offer")).toBeHidden();
    expect(await life.cells()).toBe(printed("", job));
  });

  test("a soup", async ({ life }) => {
    await life.openSoup({ rows: "300", cols: "257", density: "37", seed: "2^40" });
    await life.goTo("1,000");
    expect(await life.cells()).toBe(
      printed("--soup 37% --grid 300x257 --topology torus --seed 2^40 -n 1000"),
    );
  });

  test("a gun at 10^12 steps", async ({ life }, testInfo) => {
    const gun = readFileSync("../examples/gun.rle");
    await life.openText(gun.toString());
    await life.goTo("1e12");
    await life.expectFigure("population", BigInt(printed("-n 1e12 --to population", gun)));
    const expected = testInfo.outputPath("gun.mc");
    run(["-n", "1e12", "-o", expected], gun);
    // It compares every cell, and fails if one differs.
    run(["diff", "-", expected], await life.save("mc"));
  });

  test("a non-totalistic rule on a Klein bottle", async ({ life }) => {
    await life.openSoup({ rule: "B2-a3/S12-k3", topology: "klein-bottle", rows: "90", cols: "140" });
    await life.goTo("2^7");
    const expected = printed(
      "--soup 50% --grid 90x140 --topology klein-bottle --rule B2-a3/S12-k3 --seed 1 -n 128",
    );
    expect(expected).not.toBe("");
    expect(await life.cells()).toBe(expected);
  });

  test("the opening scene at 10^15 steps, which a reload brings back", async ({ life }, testInfo) => {
    await expect(life.page.locator("#setting-summary")).toHaveText("B3/S23 · 10⁹ × 10⁹ walled");
    await life.press("Go to generation 10¹⁵");
    await life.expectFigure("generation", 10n ** 15n);
    const expected = testInfo.outputPath("guns.mc");
    run(["src/opening.rle", "-n", "1e15", "-o", expected]);
    run(["diff", "-", expected], await life.save("checkpoint"));
    await life.page.reload();
    await life.expectFigure("generation", 10n ** 15n);
  });
});
