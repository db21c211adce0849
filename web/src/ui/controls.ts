/** Ties the commands to their buttons and keys, and lists the keys in the help. */

import type { App } from "../app";
import { isTyping } from "./clipboard";
import type { Command, Commands } from "./commands";
import { byId, make } from "./dom";
import { setIcon } from "./icons";
import { attempt } from "./notice";

const KEY_NAMES: Record<string, string> = {
  " ": "Space",
  Escape: "Esc",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

export class Controls {
  readonly #buttons: [HTMLButtonElement, Command][] = [];

  constructor(
    private readonly app: App,
    private readonly commands: Commands,
  ) {
    for (const button of document.querySelectorAll<HTMLButtonElement>("[data-command]")) this.#bind(button);
    for (const button of document.querySelectorAll<HTMLElement>("[data-icon]"))
      setIcon(button, button.dataset.icon ?? "");
    document.addEventListener("keydown", this.#onKey.bind(this));
    // After a click, Space and Enter belong to the grid again. The keyboard's own presses have no count.
    const leave = ({ detail, target }: MouseEvent): void => {
      const isControl =
        target instanceof Element && target.closest(":is(header, footer, #stage) button:not(#more), #speed");
      if (detail > 0 && isControl) app.stage.canvas.focus();
    };
    document.addEventListener("click", leave, { capture: true });
    const { canvas } = app.stage;
    canvas.addEventListener("keyup", ({ key }) => canvas.toggleAttribute("data-tabbed", key === "Tab"));
    canvas.addEventListener("pointerdown", () => canvas.toggleAttribute("data-tabbed", false));
    this.#listKeys();
  }

  update(): void {
    for (const [button, { isEnabled, isPressed }] of this.#buttons) {
      const isDisabled = isEnabled?.() === false;
      // A disabled button would drop the focus to the top of the page.
      if (isDisabled && button === document.activeElement) this.app.stage.canvas.focus();
      button.disabled = isDisabled;
      if (isPressed) button.ariaPressed = String(isPressed());
    }
    const { isPlaying } = this.app.player;
    setIcon(byId("play"), isPlaying ? "pause" : "play");
    byId("play").ariaLabel = isPlaying ? "Pause" : "Play";
  }

  #bind(button: HTMLButtonElement): void {
    const name = button.dataset.command ?? "";
    const command = this.commands[name];
    if (!command) throw new Error(`there is no command ${name}`);
    const [words, [key] = []] = [button.textContent, command.keys];
    if (words) button.replaceChildren(make("span", {}, words));
    else button.ariaLabel = command.label;
    button.title = key ? `${command.label} (${keyName(key)})` : command.label;
    setIcon(button, name);
    button.addEventListener("click", () => {
      byId("menu").togglePopover(false);
      attempt(() => command.run());
    });
    this.#buttons.push([button, command]);
  }

  #onKey(event: KeyboardEvent): void {
    const key = keyOf(event);
    const command = Object.values(this.commands).find((own) => own.keys?.includes(key));
    if (!command || command.isEnabled?.() === false || belongsElsewhere(event, key)) return;
    event.preventDefault();
    // A key that is held must not pile up work.
    const isBehind = event.repeat && this.app.session.jobs.length > Number(this.app.player.isPlaying);
    if (!isBehind) attempt(() => command.run(key));
  }

  #listKeys(): void {
    const rows = Object.values(this.commands).map(({ label, keys = [] }) => {
      // Arrows after the first share its modifier.
      const names = keys.map((key, index) => keyName(index > 0 ? key.replace("Shift+Arrow", "Arrow") : key));
      const shown = names
        .slice(0, names.join("").length > 16 ? 2 : undefined)
        .map((name) => make("kbd", {}, name));
      return keys.length > 0 ? make("div", {}, make("dt", {}, label), make("dd", {}, ...shown)) : "";
    });
    byId("keys").append(...rows);
  }
}

/** Shift and AltGr do not count where they only help to type a symbol. */
function keyOf(event: KeyboardEvent): string {
  const isSymbol = /^[^a-z]$/i.test(event.key);
  const isTyped = isSymbol && event.altKey;
  const modifiers = [
    (event.ctrlKey || event.metaKey) && !isTyped && "Ctrl+",
    event.altKey && !isTyped && "Alt+",
    event.shiftKey && !isSymbol && "Shift+",
  ];
  return modifiers.filter(Boolean).join("") + (event.key.length === 1 ? event.key.toLowerCase() : event.key);
}

function belongsElsewhere(event: KeyboardEvent, key: string): boolean {
  const target = event.target instanceof Element ? event.target : document.body;
  return (
    isTyping(event) ||
    document.querySelector("dialog[open], :popover-open") !== null ||
    (target.matches("button") && [" ", "Enter"].includes(key)) ||
    (target.matches("#speed, #ask, #ask *") && key.startsWith("Arrow")) ||
    (key === "Ctrl+c" && getSelection()?.isCollapsed === false)
  );
}

function keyName(key: string): string {
  const [, modifiers = "", own = ""] = /^((?:\w+\+)*)(.+)$/.exec(key) ?? [];
  return modifiers + (KEY_NAMES[own] ?? (own.length === 1 ? own.toUpperCase() : own));
}
