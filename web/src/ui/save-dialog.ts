/** Saves the pattern as a file, a picture or a link. */

import type { App } from "../app";
import { gzip } from "../bytes";
import { Client } from "../client";
import { linkTo } from "../link";
import { copyText } from "./clipboard";
import { onSubmit, showDialog } from "./dialog";
import { element, input, make } from "./dom";
import { notify } from "./notice";

/** By the library's names. */
const FORMATS: Record<string, [extension: string, label: string]> = {
  rle: ["rle", "RLE, for Golly and LifeViewer"],
  mc: ["mc", "Macrocell, for vast patterns"],
  png: ["png", "PNG picture of the view"],
  plaintext: ["cells", "Plaintext"],
  life106: ["lif", "Life 1.06"],
  pairs: ["txt", "Pairs of row and column"],
  job: ["job", "Job"],
  board: ["board", "Board of . and #"],
  csv: ["csv", "CSV of 0 and 1"],
  pbm: ["pbm", "PBM bitmap"],
  apgcode: ["apgcode", "apgcode"],
  checkpoint: ["checkpoint", "Checkpoint, which holds anything"],
};

/** With more cells than this, a format that lists them is not the first choice. */
const MANY_CELLS = 20_000_000n;

export function copyLink({ session }: App): Promise<void> {
  return copyText(session.snapshot().then(linkTo), "The link is copied.");
}

export function saveDialog(app: App): () => void {
  const [dialog, form] = [element("save", HTMLDialogElement), element("save-form", HTMLFormElement)];
  const [format, compresses] = [input(form, "format"), input(form, "gzip")];
  // A vast pattern can take long to write. Closing the dialog stops that.
  const writer = new Client(app.launcher);
  writer.warned.listen(notify);
  dialog.addEventListener("close", () => {
    writer.end();
  });
  format.append(...Object.entries(FORMATS).map(([name, [, label]]) => new Option(label, name)));
  format.addEventListener("change", () => (compresses.disabled = format.value === "png"));
  onSubmit(form, async (choice) => {
    if (choice === "link") return copyLink(app);
    const { name, checkpoint } = await app.session.snapshot();
    const stem = `${name.replace(/(\.[a-z\d]{1,10}){1,2}$/i, "")}-${String(app.session.facts.generation)}`;
    const fileName = `${stem}.${FORMATS[format.value]?.[0] ?? ""}`;
    if (format.value === "png") {
      download(await app.stage.picture(), fileName);
      return;
    }
    await writer.call("restore", checkpoint);
    const bytes = await writer.call("write", format.value);
    if (compresses.checked) download(new Blob([await gzip(bytes)]), `${fileName}.gz`);
    else download(new Blob([bytes]), fileName);
  });
  return () => {
    if (format.value === "rle" && app.session.facts.population > MANY_CELLS) format.value = "mc";
    showDialog(dialog);
  };
}

function download(content: Blob, name: string): void {
  // With a type that says nothing, no browser adds an extension of its own.
  const href = URL.createObjectURL(
    content.slice(0, content.size, content.type || "application/octet-stream"),
  );
  make("a", { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}
