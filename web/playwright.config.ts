import { defineConfig } from "@playwright/test";
import { CHROMIUM, FIREFOX } from "./browsers";

const DESKTOP = { width: 1280, height: 720 };

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  workers: "100%",
  forbidOnly: true,
  reporter: "list",
  // Nothing is timed, so these are generous enough for a busy machine.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  // The page then opens paused, and its camera does not glide.
  use: { reducedMotion: "reduce" },
  projects: [
    { name: "desktop", grepInvert: /@phone/, use: { launchOptions: CHROMIUM, viewport: DESKTOP } },
    {
      name: "phone",
      grepInvert: /@desktop/,
      use: {
        launchOptions: CHROMIUM,
        viewport: { width: 375, height: 720 },
        deviceScaleFactor: 2,
        isMobile: true,
        hasTouch: true,
      },
    },
    {
      name: "firefox",
      grep: /@firefox/,
      use: {
        browserName: "firefox",
        channel: FIREFOX.channel,
        launchOptions: FIREFOX,
        viewport: DESKTOP,
      },
    },
  ],
});
