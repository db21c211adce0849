/** Files, links and reloads. */

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { PAGE } from "../browsers";
import { GLIDER, Life, expect, pairs, printed, run, test } from "./life";

const MARKUP = '<img src="x" onerror="document.title=1"><b>';

test("every format is saved as the command writes it", async ({ life }) => {
  const board = "......\n..##..\n..##..\n......\n";
  await life.openText(board);
  for (const format of [
    "rle",
    "mc",
    "plaintext",
    "life106",
    "pairs",
    "job",
    "board",
    "csv",
    "pbm",
    "apgcode",
  ]) {
    expect(await life.save(format), format).toEqual(run(["-n", "0", "--to", format], board));
  }
  const { name, bytes } = await life.download("checkpoint", true);
  expect(name).toBe("pasted text-0.checkpoint.gz");
  expect(printed("-n 0 --to board", gunzipSync(bytes))).toBe(board);
});

test("the view is saved as a picture, and a format that cannot hold the pattern is refused", async ({
  life,
}) => {
  const { name, bytes } = await life.download("png");
  expect(name).toBe("four guns-0.png");
  expect(`data:image/png;base64,${bytes.toString("base64")}`).toBe(
    await life.canvas.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL()),
  );
  await life.press("Save");
  await life.fill({ format: "pbm" });
  await life.press("Download");
  await expect(life.dialog.getByRole("alert")).toContainText("the pbm format");
});

test("a link holds the whole state, and Undo leads from it to the last work", async ({ life, context }) => {
  await life.openSoup({ rule: "B2-a/S12:K20*,30", rows: "30", cols: "20" });
  await life.goTo("9");
  const shared = await life.save("rle");
  await life.menu("Copy a link");
  await expect(life.notice).toContainText("copied");
  const link = await life.page.evaluate(() => navigator.clipboard.readText());
  await life.openNamed("acorn");

  const other = new Life(await context.newPage(), life.hasTouch);
  await other.load(link);
  await expect(other.page).toHaveURL(PAGE);
  expect(await other.save("rle")).toEqual(shared);
  await other.press("Undo");
  await expect(other.page.locator("#name")).toHaveText("acorn");
  await other.page.goto(link.slice(0, -40));
  await expect(other.notice).toContainText(/ends early|cut short/);
  await other.expectFigure("population", 7);
});

test("a reload brings back each tab's own work", async ({ life, context }) => {
  await life.openText(GLIDER);
  await life.goTo("40");
  await life.keys("+", "8");
  const other = new Life(await context.newPage(), life.hasTouch);
  await other.load();
  await other.expectFigure("generation", 40);
  await other.openNamed("acorn");
  await life.page.bringToFront();
  await life.press("Step");
  await life.idle();
  await other.goTo("3");
  await life.page.reload();
  await life.idle();
  expect(await life.cells()).toBe(printed("-n 41", GLIDER));
  await expect(life.page.locator("#scale")).toHaveText("1:8");
  await expect(life.page.locator("#speed-label")).toHaveText("1 / frame");
  await life.press("Reset");
  await life.expectFigure("generation", 0);
});

test("a duplicate of a tab does not write over its work @desktop", async ({ life, context }) => {
  await life.openText(GLIDER);
  const twin = new Life(await context.newPage());
  const copied = await life.page.evaluate(() => Object.entries<string>(sessionStorage));
  await twin.page.addInitScript(
    (entries) => Object.assign(sessionStorage, Object.fromEntries(entries)),
    copied,
  );
  await twin.load();
  await twin.goTo("7");
  await life.page.reload();
  await life.idle();
  await life.expectFigure("generation", 0);
  await life.expectFigure("population", 5);
});

test("work that cannot be opened is left for the next try @desktop", async ({ life }) => {
  await life.openText(GLIDER);
  await life.page.addInitScript(() => {
    // Stop is pressed as soon as the page has a worker, which it starts in order to open the work.
    Worker.prototype.postMessage = new Proxy(Reflect.get(Worker.prototype, "postMessage"), {
      apply(post, worker, args) {
        if (location.search === "?stop") queueMicrotask(() => document.getElementById("stop")?.click());
        history.replaceState(null, "", location.pathname);
        Reflect.apply(post, worker, args);
      },
    });
  });
  await life.load(`${PAGE}?stop`);
  await expect(life.notice).toContainText("Your last work could not be opened: it was stopped");
  await life.keys("]");
  await life.load();
  await life.expectFigure("population", 5);
});

test("a link and stored work of version 1 open @desktop", async ({ life }) => {
  const cells = pairs("1,2 2,3 3,1 3,2 3,3");
  await life.page.evaluate(
    async (json) => {
      const revive = (_: string, value: { bigint?: string; bytes?: string }) =>
        value.bigint
          ? BigInt(value.bigint)
          : value.bytes
            ? Uint8Array.from(atob(value.bytes), (own) => own.charCodeAt(0))
            : value;
      const request = indexedDB.open("lifewarp");
      await new Promise((resolve) => (request.onsuccess = resolve));
      const transaction = request.result.transaction("page", "readwrite");
      transaction.objectStore("page").clear();
      for (const [key, value] of Object.entries(JSON.parse(json, revive) as object))
        transaction.objectStore("page").put(value, key);
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    },
    readFileSync("tests/fixtures/work-1.json", "utf8"),
  );
  const fresh = new Life(await life.page.context().newPage());
  await fresh.load();
  expect(await fresh.cells()).toBe(cells);
  await expect(fresh.button("Go to generation 12")).toBeVisible();
  await fresh.press("Reset");
  await fresh.expectFigure("generation", 0);
  await fresh.page.goto(PAGE + readFileSync("tests/fixtures/link-1.txt", "utf8").trim());
  await fresh.expectFigure("generation", 4);
  expect(await fresh.cells()).toBe(cells);
});

test("text from a file or a link is never markup", async ({ life }) => {
  await life.openFile(MARKUP, Buffer.from(`x = 1, y = 1, rule = ${MARKUP}\no!`));
  await expect(life.dialog.getByRole("alert")).toContainText("<img");
  await life.press("Close", life.dialog);
  await life.page.goto(`${PAGE}#${new URLSearchParams({ name: MARKUP, pattern: btoa(GLIDER) }).toString()}`);
  await expect(life.page.locator("#name")).toHaveText(MARKUP);
  await life.press("Analyse");
  await expect(life.page.locator("#answer")).toContainText(MARKUP);
  await expect(life.page.locator("img, b")).toHaveCount(0);
});
