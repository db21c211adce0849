/** The one message that floats over the grid. */

import { Ended } from "../client";
import { messageOf } from "../text";
import { byId } from "./dom";

export interface Action {
  label: string;
  run: () => void;
}

const BRIEF_MILLISECONDS = 3500;
let timer: number | undefined;

/** It stays until it is dismissed or the next job is asked for, unless it is only a confirmation. */
function show(text: string, kind: "brief" | "warning" | "failure", action?: Action): void {
  const [notice, button] = [byId("notice"), byId("notice-action")];
  notice.hidden = false;
  notice.classList.toggle("failure", kind === "failure");
  byId("notice-text").textContent = text;
  [button.hidden, button.textContent] = [!action, action?.label ?? ""];
  button.onclick = (): void => {
    dismiss();
    action?.run();
  };
  byId("notice-close").onclick = dismiss;
  clearTimeout(timer);
  if (kind === "brief") timer = setTimeout(dismiss, BRIEF_MILLISECONDS);
}

export function dismiss(): void {
  byId("notice").hidden = true;
}

export function confirm(text: string): void {
  show(text, "brief");
}

export function notify(text: string, action?: Action): void {
  show(text, "warning", action);
}

/** Starts some work, and shows its failure. */
export function attempt(work: () => unknown, remedy?: Action): void {
  (async (): Promise<unknown> => await work())().catch((error: unknown) => {
    if (!(error instanceof Ended)) show(messageOf(error), "failure", remedy);
  });
}
