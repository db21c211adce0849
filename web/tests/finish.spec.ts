/** The first sight, the themes, the keys, and what a keyboard or a screen reader meets. */

import { AxeBuilder } from "@axe-core/playwright";
import { GLIDER, expect, test } from "./life";

test.describe(() => {
  test.use({ reducedMotion: "no-preference" });

  test("it opens on something alive", async ({ life }) => {
    await expect.poll(() => life.figure("generation")).toBeGreaterThan(3n);
    expect(await life.pixelsOf("alive")).toBeGreaterThan(1000);
    await expect(life.button("Pause")).toBeVisible();
  });
});

test("the theme follows the system until one is chosen", async ({ life }) => {
  const background = async () => Object.entries(await life.colours()).sort((a, b) => b[1] - a[1])[0]?.[0];
  const light = await background();
  await life.page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(background).not.toBe(light);
  await life.menu("Dark theme");
  await expect.poll(background).toBe(light);
  await life.page.reload();
  await life.idle();
  expect(await background()).toBe(light);
});

test("Golly's keys work @desktop", async ({ life }) => {
  await life.openText(GLIDER);
  await life.keys(" ", " ", " ");
  await life.expectFigure("generation", 3);
  await life.keys("z", "z", "z", "Shift+z");
  await life.idle();
  await life.expectFigure("generation", 1);
  await life.keys("+", "+", "-", "8", "]", "]", "[");
  await expect(life.page.locator("#speed-label")).toHaveText("1 / frame");
  await expect(life.page.locator("#scale")).toHaveText("1:16");
  await life.keys("Enter");
  await expect(life.button("Pause")).toBeVisible();
  await life.keys("Escape");
  await expect(life.button("Play")).toBeVisible();
  await life.idle();
  await life.keys("a", "Delete");
  await life.expectFigure("population", 0);
  await life.keys("?");
  await expect(life.dialog).toContainText("Play or pauseEnter");
});

test("the keyboard reaches every control @desktop", async ({ life }) => {
  const controls = life.page.locator(":is(button, input):enabled:visible");
  await life.keys("a");
  await life.button("Open").focus();
  const reached = new Set<number>();
  for (let press = 0; press <= (await controls.count()); press++) {
    reached.add(await controls.evaluateAll((all) => all.findIndex((own) => own === document.activeElement)));
    await life.page.keyboard.press("Tab");
  }
  reached.delete(-1);
  expect(reached.size).toBe(await controls.count());
  await life.button("Step").press("Enter");
  await life.expectFigure("generation", 1);
  await expect(life.button("Play")).toBeVisible();
});

test("the toolbar fits every width @desktop", async ({ life }) => {
  for (const width of [320, 659, 660, 859, 860, 1139, 1140]) {
    await life.page.setViewportSize({ width, height: 700 });
    for (const name of ["Open", "Analyse", "More"])
      await expect(life.button(name)).toBeInViewport({ ratio: 1 });
  }
});

test("every state fits the screen, and passes axe's checks of labels and contrast", async ({
  life,
  hasTouch,
}) => {
  const check = async () => {
    const { violations } = await new AxeBuilder({ page: life.page }).setLegacyMode().analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    const overhanging = await life.page
      .locator(":is(button, input, select, dialog, .card):visible")
      .evaluateAll((all) =>
        all
          .filter(
            (own) => own.getBoundingClientRect().left < 0 || own.getBoundingClientRect().right > innerWidth,
          )
          .map((own) => own.id || own.textContent),
      );
    expect(overhanging).toEqual([]);
  };
  // Each size takes one theme.
  await life.page.emulateMedia({ colorScheme: hasTouch ? "dark" : "light" });
  await life.openText(GLIDER);
  await life.keys(" ", "a", "i");
  await expect(life.page.locator("#answer")).toContainText("spaceship");
  await life.press("More");
  await check();
  await life.page.keyboard.press("Escape");
  for (const key of [",", "g", "ControlOrMeta+s", "?", "o"]) {
    await life.keys(key);
    await check();
    await life.page.keyboard.press("Escape");
  }
});
