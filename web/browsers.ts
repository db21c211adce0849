/** Where the tests and the benchmark find the page, the command and the browsers. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { LaunchOptions } from "@playwright/test";

export const PAGE = new URL("dist/lifewarp.html", import.meta.url).href;
export const COMMAND =
  process.env.LIFEWARP ?? fileURLToPath(new URL("../target/release/lifewarp", import.meta.url));
export const GOLLY_PATTERNS = join(process.env.GOLLY_DIR ?? "/usr/share/golly", "Patterns");

/** What a variable names, or else the first of these programs on the path. A missing one fails when it is started. */
function find(variable: string, ...names: string[]): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env[variable] ?? paths.find((path) => existsSync(path)) ?? names[0];
}

export const CHROMIUM: LaunchOptions = {
  executablePath: find(
    "CHROMIUM",
    "chromium-headless-shell",
    "chromium",
    "google-chrome",
    "chromium-browser",
  ),
};

/** The channel drives an ordinary Firefox, over WebDriver BiDi. A later Playwright than ours needs a later one than Debian's. */
export const FIREFOX: LaunchOptions = {
  channel: "moz-firefox",
  firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
  executablePath: find("FIREFOX", "firefox-esr", "firefox"),
};
