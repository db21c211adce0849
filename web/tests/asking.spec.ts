/** Identify and settle. */

import { expect, printed, test } from "./life";

test("a gun and a ship are identified @firefox", async ({ life }) => {
  const answer = life.page.locator("#answer");
  await life.press("Analyse");
  await expect(answer).toContainText("Until it reaches an edge of the grid:gun");
  await life.openNamed("Gosper glider gun");
  await life.press("Analyse");
  await expect(answer.getByRole("heading").first()).toHaveText("gun");
  await expect(answer).toContainText("Period30");
  await expect(answer.getByRole("list", { name: "Each period it adds" })).toHaveText("1gliderxq4_153");
  await life.openNamed("copperhead");
  await expect(answer).not.toContainText("Period");
  await life.press("Identify");
  await expect(answer).toContainText("c/10 orthogonal");
});

test("a census has the command's counts, in pictures", async ({ life }) => {
  const answer = life.page.locator("#answer");
  await life.openSoup({ topology: "walled", rows: "60", cols: "70", seed: "3" });
  await life.press("Analyse");
  await life.press("Settle");
  const report = JSON.parse(printed("settle --soup 50% --seed 3 --grid 60x70 --json")) as {
    lifespan: number;
    census: object;
    wall_census: object;
  };
  await expect(answer).toContainText(`Settles at generation ${report.lifespan.toLocaleString("en")}`);
  const cards = () =>
    answer.getByRole("listitem").evaluateAll((items) =>
      items.map((item) => {
        const [code, count] = ["code", "strong"].map((tag) => item.querySelector(tag)?.textContent);
        const blank = Object.assign(document.createElement("canvas"), {
          width: 144,
          height: 144,
        }).toDataURL();
        return [code, item.querySelector("canvas")?.toDataURL() === blank ? "no picture" : Number(count)];
      }),
    );
  expect(Object.keys(report.wall_census)).not.toEqual([]);
  await expect
    .poll(async () => Object.fromEntries(await cards()) as object)
    .toEqual({ ...report.census, ...report.wall_census });
  await life.press("Go there");
  await life.expectFigure("generation", report.lifespan);
});

test("a long inquiry leaves the pattern free, and can be stopped or bounded", async ({ life }) => {
  await life.openSoup({ rule: "B2/S", rows: "201", cols: "203" });
  await life.press("Analyse");
  const bound = life.page.getByLabel("Within steps");
  await bound.fill("1e15");
  await life.press("Settle");
  await expect(life.page.locator("#ask-progress")).toContainText("At generation");
  await life.press("Step");
  await life.expectFigure("generation", 1);
  await life.press("Stop", life.page.locator("#ask"));
  await expect(life.page.locator("#answer")).toHaveText("Stopped.");
  await bound.fill("50");
  await life.press("Settle");
  await expect(life.page.locator("#answer")).toContainText("still changing after 50 steps");
});
