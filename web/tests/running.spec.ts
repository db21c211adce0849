/** Playing, stepping and jumping. */

import { GLIDER, expect, printed, test } from "./life";

test("it plays, pauses, steps and resets", async ({ life }) => {
  await life.openNamed("R-pentomino");
  await life.press("Play");
  await expect.poll(() => life.figure("generation")).toBeGreaterThan(5n);
  await life.press("Pause");
  await life.idle();
  const paused = await life.figure("generation");
  await life.press("Step");
  await life.expectFigure("generation", paused + 1n);
  expect(await life.cells()).toBe(printed(`--pattern r-pentomino -n ${String(paused + 1n)}`));
  await expect(life.page.locator("#plot-to")).toHaveText(String(paused + 1n));
  expect((await life.page.locator("#plot-line").getAttribute("d"))?.split(" ")).toHaveLength(
    Number(paused) + 2,
  );
  await life.press("Reset");
  await life.expectFigure("generation", 0);
  await life.expectFigure("population", 5);
  await life.press("Undo");
  await life.expectFigure("generation", paused + 1n);
});

test("the top speed doubles until the coordinates run out", async ({ life }) => {
  await life.openText(GLIDER);
  const slider = life.page.getByRole("slider", { name: "Speed" });
  await slider.press("End");
  await expect(slider).toHaveAttribute("aria-valuetext", "Doubling");
  await life.press("Play");
  await expect(life.notice).toContainText("64-bit coordinates");
  await life.idle();
  await life.expectFigure("generation", 2n ** 64n);
  expect(await life.cells()).toBe(printed("-n 2^64", GLIDER));
  await expect(life.page.locator("#plot-scale")).toHaveText("log time");
  expect(await life.pixelsOf("alive")).toBeGreaterThan(100);
});

test("a typed generation may be ahead, behind or relative", async ({ life }) => {
  await life.openText(`#CXRLE Pos=0,0 Gen=7\n${GLIDER}`);
  for (const [typed, generation] of [
    ["2^40", 2n ** 40n],
    ["10¹²", 10n ** 12n],
    ["+1 000", 10n ** 12n + 1000n],
  ] as const) {
    await life.goTo(typed);
    await life.expectFigure("generation", generation);
  }
  expect(await life.cells()).toBe(printed("-n 1000000000993", GLIDER));
  await life.press("Go to");
  for (const [generation, message] of [
    ["1.5", "without a fraction"],
    ["3", "at generation 7, and cannot run backwards"],
  ] as const) {
    await life.fill({ generation });
    await life.press("Go");
    await expect(life.dialog.getByRole("alert")).toContainText(message);
  }
});

test("a long jump shows progress, can be looked at, and stops where it has got to @firefox", async ({
  life,
}) => {
  // Under this rule a soup never calms down.
  await life.openSoup({ rule: "B2/S", rows: "201", cols: "203" });
  await life.setOff("1e15");
  await expect(life.page.locator("#busy")).toContainText(/Going to generation 10¹⁵\s+At generation [1-9]/);
  const before = await life.pixelsOf("alive");
  await life.keys("3");
  await expect(life.canvas).toHaveAttribute("aria-busy", "false");
  expect(await life.pixelsOf("alive")).toBeGreaterThan(before);
  await life.press("Stop");
  await life.idle();
  const reached = await life.figure("generation");
  expect(reached).toBeGreaterThan(0n);
  expect(await life.cells()).toBe(
    printed(`--soup 50% --seed 1 --grid 201x203 --topology torus --rule B2/S -n ${String(reached)}`),
  );
});

test("a second Stop drops the run, and keeps the state before it", async ({ life }) => {
  await life.openSoup({ rule: "B2/S", rows: "201", cols: "203" });
  const before = await life.cells();
  await life.setOff("1e15");
  await life.page.locator("#stop").waitFor();
  await life.page.locator("#stop").evaluate((stop: HTMLElement) => {
    stop.click();
    stop.click();
  });
  await life.idle();
  expect(await life.cells()).toBe(before);
  await life.press("Step");
  await life.expectFigure("generation", 1);
});
