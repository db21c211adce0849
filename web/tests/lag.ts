/** Makes the page late, so that a test which counts on its speed fails always and not now and then. */

import type { BrowserContext, Page } from "@playwright/test";

/** From the next load, a worker gets its messages so many milliseconds late, and a paint is a third as late. */
export function lag(context: BrowserContext, milliseconds: number) {
  return context.addInitScript((delay) => {
    Worker.prototype.postMessage = new Proxy(Reflect.get(Worker.prototype, "postMessage"), {
      apply: (post, worker, args) => void setTimeout(() => void Reflect.apply(post, worker, args), delay),
    });
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (paint) => window.setTimeout(() => request(paint), delay / 3);
  }, milliseconds);
}

/** No worker gets a message until the actions are over. */
export async function whileHeld(page: Page, actions: () => Promise<void>) {
  const hold = await page.evaluateHandle(() => {
    const post = Reflect.get(Worker.prototype, "postMessage");
    const held: [Worker, unknown[]][] = [];
    Worker.prototype.postMessage = function (...args: unknown[]) {
      held.push([this, args]);
    };
    return () => {
      Worker.prototype.postMessage = post;
      for (const [worker, args] of held) Reflect.apply(post, worker, args);
    };
  });
  await actions();
  await hold.evaluate((release) => release());
}
