/** The ways to get a pattern in. */

import type { App } from "../app";
import { Client } from "../client";
import type { FileSource, Source } from "../protocol";
import { onSubmit, showDialog } from "./dialog";
import { byId, element, input, make } from "./dom";
import { SettingFields } from "./setting-fields";
import { thumbnail } from "./thumbnail";

type Tab = "patterns" | "file" | "soup" | "empty";

/** These come first, as the most fun to watch. */
const FAVOURITES = [
  "Gosper glider gun",
  "acorn",
  "R-pentomino",
  "puffer train",
  "glider",
  "copperhead",
  "pulsar",
  "Kok's galaxy",
];

export function textSource(text: string, name = "pasted text"): FileSource {
  return { kind: "file", name, bytes: new TextEncoder().encode(text) };
}

export async function fileSource(file: File): Promise<FileSource> {
  const bytes = await file.arrayBuffer().catch((cause: unknown) => {
    throw new Error(`${file.name}: the browser cannot read it; it may be a folder, or too large`, { cause });
  });
  return { kind: "file", name: file.name, bytes: new Uint8Array(bytes) };
}

export class OpenDialog {
  readonly #dialog = element("open", HTMLDialogElement);
  readonly #fileForm = element("open-file", HTMLFormElement);
  #gallery?: Promise<void>;

  constructor(private readonly app: App) {
    byId("open-tabs").addEventListener("change", ({ target }) => {
      this.#showTab((target as HTMLInputElement).value as Tab);
    });
    this.#showTab("patterns");
    this.#preparePatterns(element("open-patterns", HTMLFormElement));
    this.#prepareFile(this.#fileForm);
    this.#prepareSoup(element("open-soup", HTMLFormElement));
    this.#prepareEmpty(element("open-empty", HTMLFormElement));
  }

  show(tab?: Tab): Promise<void> {
    if (tab) this.#showTab(tab);
    showDialog(this.#dialog);
    // On a phone that would raise the keyboard over the pictures.
    if (matchMedia("(pointer: fine)").matches)
      input(element("open-patterns", HTMLFormElement), "search").select();
    return (this.#gallery ??= this.#fillGallery());
  }

  /** For what could not be read as it came. */
  showWithOptions(content: File | string): Promise<void> {
    const files = new DataTransfer();
    if (content instanceof File) files.items.add(content);
    input(this.#fileForm, "file").files = files.files;
    input(this.#fileForm, "text").value = content instanceof File ? "" : content;
    element("reading-options", HTMLDetailsElement).open = true;
    return this.show("file");
  }

  #showTab(tab: Tab): void {
    for (const radio of byId("open-tabs").querySelectorAll("input")) {
      radio.checked = radio.value === tab;
      byId(`open-${radio.value}`).hidden = !radio.checked;
    }
  }

  #take(source: Source, adds: boolean): Promise<void> {
    return adds ? this.app.editor.insert(source) : this.app.session.open(source);
  }

  async #fillGallery(): Promise<void> {
    // The pattern's own worker may be busy, or be ended.
    const engine = new Client(this.app.launcher);
    const names = new Set([...FAVOURITES, ...(await engine.call("names"))]);
    const cards = [...names].map((name) =>
      make("button", { value: name }, thumbnail(this.app, engine, { kind: "named", name }), name),
    );
    byId("gallery").append(...cards);
    // Requests are answered in turn, so the pictures are done before this is.
    await engine.call("names");
    engine.end();
  }

  #preparePatterns(form: HTMLFormElement): void {
    const search = input(form, "search");
    const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");
    const cards = (): HTMLButtonElement[] => [...byId("gallery").querySelectorAll("button")];
    search.addEventListener("input", () => {
      for (const card of cards()) card.hidden = !plain(card.value).includes(plain(search.value));
      byId("no-match").hidden = cards().some((card) => !card.hidden);
    });
    // Enter would press the first card, even a hidden one. The library knows nicknames and codes too.
    search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      const exact = cards().find((card) => plain(card.value) === plain(search.value));
      form.requestSubmit(exact ?? cards().find((card) => !card.hidden));
    });
    onSubmit(form, async (name) => {
      const adds = input(form, "adds");
      await this.#take({ kind: "named", name: name || search.value.trim() }, adds.checked);
      adds.checked = false;
    });
  }

  #prepareFile(form: HTMLFormElement): void {
    const [chooser, text] = [input(form, "file"), input(form, "text")];
    const typed = (name: string): string | undefined => input(form, name).value.trim() || undefined;
    chooser.addEventListener("change", () => {
      if (chooser.files?.length) form.requestSubmit();
    });
    text.addEventListener("input", () => (chooser.value = ""));
    onSubmit(form, async (choice) => {
      const [file, rows, cols] = [chooser.files?.[0], typed("rows"), typed("cols")];
      if (!file && text.value.trim() === "") throw new Error("choose a file, or paste a pattern");
      const source = file ? await fileSource(file) : textSource(text.value);
      const sides = (rows ?? cols) ? ([rows ?? cols ?? "", cols ?? rows ?? ""] as const) : undefined;
      await this.#take(
        { ...source, format: typed("format"), alive: typed("alive"), sides },
        choice === "add",
      );
      // They must not apply to the next file unseen.
      form.reset();
    });
  }

  #prepareSoup(form: HTMLFormElement): void {
    const [fields, density] = [new SettingFields(form, true), input(form, "density")];
    fields.fill({ rule: "B3/S23", topology: "torus", sides: [256n, 256n] });
    const label = (): void => {
      byId("density-label").textContent = `${density.value}%`;
    };
    label();
    density.addEventListener("input", label);
    onSubmit(form, () => {
      const seed = input(form, "seed").value.trim() || String(Math.floor(Math.random() * 1e6));
      const soup = {
        setting: fields.value,
        sides: fields.sides,
        density: Number(`${density.value}e-2`),
        seed,
      };
      return this.app.session.open({ kind: "soup", name: `soup ${seed}`, ...soup });
    });
  }

  #prepareEmpty(form: HTMLFormElement): void {
    const fields = new SettingFields(form);
    fields.fill({ rule: "B3/S23", topology: "infinite", sides: [64n, 64n] });
    onSubmit(form, async () => {
      await this.app.session.open({ kind: "empty", name: "drawing", setting: fields.value });
      this.app.editor.tool = "draw";
    });
  }
}
