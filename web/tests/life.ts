/** The page as a user works it, and the command to compare it with. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { type Locator, type Page, test as base, expect } from "@playwright/test";
import { COMMAND, PAGE } from "../browsers";
import { lag } from "./lag";

export { expect };

export type Point = { x: number; y: number };
export type Fields = Record<string, string>;

export const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";

export function run(args: string[], input: string | Buffer = ""): Buffer {
  return execFileSync(COMMAND, args, { input, maxBuffer: Infinity, stdio: "pipe" });
}

export function printed(args: string, input?: string | Buffer): string {
  return run(args.split(" ").filter(Boolean), input).toString();
}

/** Cells such as "0,1 2,-3", as the command prints them. */
export function pairs(cells: string): string {
  return cells
    .split(" ")
    .filter(Boolean)
    .map((cell) => `${cell.replace(",", " ")}\n`)
    .join("");
}

export class Life {
  readonly dialog: Locator;
  readonly canvas: Locator;
  readonly notice: Locator;

  constructor(
    readonly page: Page,
    readonly hasTouch = false,
  ) {
    [this.dialog, this.canvas, this.notice] = [
      page.locator("dialog[open]"),
      page.locator("#canvas"),
      page.locator("#notice"),
    ];
  }

  async load(url = PAGE) {
    await this.page.goto(url);
    await this.idle();
  }

  /** No job is running, and the canvas shows the result. While it plays, any generation will do. */
  async idle() {
    await this.page.waitForFunction(() => {
      const [canvas, generation] = [
        document.querySelector("canvas"),
        document.querySelector<HTMLDataElement>("#generation"),
      ];
      const isShown =
        document.querySelector("#play")?.ariaLabel === "Pause"
          ? Boolean(canvas?.dataset.generation)
          : canvas?.ariaBusy === "false" && canvas.dataset.generation === generation?.value;
      return document.body.ariaBusy === "false" && isShown;
    });
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name: string | RegExp, within: Locator | Page = this.page) {
    const button = within.getByRole("button", { name, exact: true });
    await (this.hasTouch ? button.tap() : button.click());
  }

  async menu(name: string) {
    await this.press("More");
    await this.press(name);
  }

  async keys(...keys: string[]) {
    await this.canvas.focus();
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async fill(fields: Fields) {
    for (const [name, value] of Object.entries(fields)) {
      const field = this.dialog.locator(`[name="${name}"]:visible`);
      await (["topology", "format", "memory"].includes(name) ? field.selectOption(value) : field.fill(value));
    }
  }

  async submit(button: string) {
    await this.press(button, this.dialog);
    await expect(this.dialog).toHaveCount(0);
  }

  async openTab(tab: string) {
    await this.press("Open");
    await this.dialog.getByRole("radio", { name: tab }).check();
  }

  async open(tab: string, fields: Fields, button: string) {
    await this.openTab(tab);
    await this.fill(fields);
    await this.submit(button);
    await this.idle();
  }

  openText(text: string) {
    return this.open("File or text", { text }, "Open");
  }

  openNamed(name: string) {
    return this.open("Patterns", {}, name);
  }

  openSoup(fields: Fields) {
    return this.open("Soup", { seed: "1", density: "50", ...fields }, "Make a soup");
  }

  async openFile(name: string, buffer: Buffer) {
    await this.openTab("File or text");
    await this.dialog
      .locator("[name=file]")
      .setInputFiles({ name, buffer, mimeType: "application/octet-stream" });
  }

  /** A file that has the text so many times over. */
  async drop(name: string, text: string, times = 1) {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const data = new DataTransfer();
        data.items.add(new File([file.text.repeat(file.times)], file.name));
        return data;
      },
      { name, text, times },
    );
    await this.canvas.dispatchEvent("dragover", { dataTransfer });
    await expect(this.page.locator("#drop")).toBeVisible();
    await this.canvas.dispatchEvent("drop", { dataTransfer });
  }

  async configure(fields: Fields) {
    await this.menu("Rule and grid");
    await this.fill(fields);
    await this.submit("Apply");
    await this.idle();
  }

  async setOff(generation: string) {
    await this.press("Go to");
    await this.fill({ generation });
    await this.submit("Go");
  }

  async goTo(generation: string) {
    await this.setOff(generation);
    await this.idle();
  }

  async figure(name: "generation" | "population") {
    return BigInt((await this.page.locator(`#${name}`).getAttribute("value")) ?? "");
  }

  async expectFigure(name: "generation" | "population", value: number | bigint) {
    await expect(this.page.locator(`#${name}`)).toHaveAttribute("value", String(value));
  }

  async download(format: string, compresses = false) {
    await this.press("Save");
    await this.fill({ format });
    if (format !== "png") await this.dialog.getByLabel("Compress").setChecked(compresses);
    const download = this.page.waitForEvent("download");
    await this.submit("Download");
    return { name: (await download).suggestedFilename(), bytes: readFileSync(await (await download).path()) };
  }

  async save(format: string) {
    if (this.page.context().browser()?.browserType().name() === "chromium")
      return (await this.download(format)).bytes;
    // Playwright is not told of Firefox's downloads, so this takes the file on its way there.
    await this.press("Save");
    await this.fill({ format });
    const taken = await this.page.evaluateHandle(() => ({
      bytes: new Promise<ArrayBuffer>((resolve) => {
        URL.createObjectURL = (blob) => (resolve((blob as Blob).arrayBuffer()), "");
        HTMLAnchorElement.prototype.click = () => undefined;
      }),
    }));
    await this.submit("Download");
    return Buffer.from(
      await taken.evaluate(async ({ bytes }) => String.fromCharCode(...new Uint8Array(await bytes))),
      "latin1",
    );
  }

  async cells() {
    return (await this.save("pairs")).toString();
  }

  /** So many pixels from the middle of the canvas. */
  async point(down: number, across: number): Promise<Point> {
    const box = await this.canvas.boundingBox();
    if (!box) throw new Error("the canvas is not shown");
    return { x: box.x + box.width / 2 + across, y: box.y + box.height / 2 + down };
  }

  async tap({ x, y }: Point) {
    await (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    await this.idle();
  }

  /** With the mouse, or with a finger for each path. */
  async drag(...paths: [Point, Point][]) {
    const at = (share: number) =>
      paths.map(([from, to], id) => ({
        id,
        x: from.x + (to.x - from.x) * share,
        y: from.y + (to.y - from.y) * share,
      }));
    if (this.hasTouch) {
      const session = await this.page.context().newCDPSession(this.page);
      await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
      for (const share of [0.25, 0.5, 0.75, 1])
        await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(share) });
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    } else {
      for (const [from, to] of paths) {
        await this.page.mouse.move(from.x, from.y);
        await this.page.mouse.down();
        await this.page.mouse.move(to.x, to.y, { steps: 4 });
        await this.page.mouse.up();
      }
    }
  }

  /** The colours of the canvas, with how many pixels have each. */
  colours(): Promise<Record<string, number>> {
    return this.canvas.evaluate(async (canvas: HTMLCanvasElement) => {
      await new Promise(requestAnimationFrame);
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy?.drawImage(canvas, 0, 0);
      const counts = new Map<number, number>();
      for (const pixel of new Uint32Array(
        copy?.getImageData(0, 0, canvas.width, canvas.height).data.buffer ?? [],
      )) {
        counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
      }
      const hex = (pixel: number) =>
        [0, 8, 16].map((shift) => ((pixel >> shift) & 255).toString(16).padStart(2, "0")).join("");
      return Object.fromEntries([...counts].map(([pixel, count]) => [`#${hex(pixel)}`, count]));
    });
  }

  /** How many pixels of the canvas have one of the theme's colours. */
  async pixelsOf(name: string) {
    const colour = await this.page.evaluate(
      (own) => getComputedStyle(document.documentElement).getPropertyValue(`--${own}`),
      name,
    );
    return (await this.colours())[colour] ?? 0;
  }
}

/** Every test also checks that the page logs no error, and asks for nothing but itself. */
export const test = base.extend<{ life: Life }>({
  life: async ({ page, context, hasTouch, browserName }, use) => {
    const problems: string[] = [];
    context.on("weberror", (error) => problems.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    context.on(
      "request",
      (request) =>
        request.url().startsWith(PAGE) || /^(blob|data):/.test(request.url()) || problems.push(request.url()),
    );
    if (browserName === "chromium") await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    if (process.env.LAG) await lag(context, Number(process.env.LAG));
    const life = new Life(page, hasTouch);
    await life.load();
    await use(life);
    expect(problems).toEqual([]);
  },
});
