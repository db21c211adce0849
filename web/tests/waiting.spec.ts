/** What the page does while the engine has yet to answer. */

import { whileHeld } from "./lag";
import { GLIDER, expect, test } from "./life";

test("the canvas is busy from the moment that it is out of date @desktop", async ({ life }) => {
  await life.openText(GLIDER);
  // A move, a change of colours, and a move that the engine must find.
  for (const key of ["]", "b", "n"]) {
    const busy = await life.canvas.evaluate((canvas, own) => {
      canvas.dispatchEvent(new KeyboardEvent("keydown", { key: own, bubbles: true }));
      return canvas.ariaBusy;
    }, key);
    expect(busy, key).toBe("true");
    await life.idle();
  }
});

test("a Redo that is typed ahead of its Undo is not lost @desktop", async ({ life }) => {
  await life.openText(GLIDER);
  await life.keys(" ", " ");
  await life.idle();
  await whileHeld(life.page, () => life.keys("z", "z", "Shift+z"));
  await life.idle();
  expect(await life.figure("generation")).toBe(1n);
});

test("a place that is found late does not undo a move made since @desktop", async ({ life }) => {
  await life.openText("1000000000 1000000000\n2\n5 5\n999999999 999999999\n0\n");
  await whileHeld(life.page, () => life.keys("n", "1"));
  await life.idle();
  await expect(life.page.locator("#scale")).toHaveText("1:1");
});
