/** Copying, pasting and dropping. */

import type { App } from "../app";
import { showDialog } from "./dialog";
import { byId, element } from "./dom";
import { attempt, confirm } from "./notice";
import { type OpenDialog, fileSource, textSource } from "./open-dialog";

/** Must be called at once from a click or a key, though the text may come later. */
export async function copyText(text: Promise<string>, confirmation: string): Promise<void> {
  const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
  try {
    await Promise.all([
      blob,
      (async (): Promise<void> => navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]))(),
    ]);
    confirm(confirmation);
  } catch {
    const field = element("copy-text", HTMLTextAreaElement);
    field.value = await text;
    showDialog(element("copy", HTMLDialogElement));
    field.select();
  }
}

export function isTyping({ target }: Event): boolean {
  return (
    target instanceof Element &&
    target.matches("textarea, select, input:not([type=range], [type=radio], [type=checkbox])")
  );
}

/** What comes replaces the pattern. Pasted text is added to it instead if it was copied here, or an editing tool is in use. */
export function acceptPatterns({ session, editor, stage }: App, dialog: OpenDialog): void {
  const take = (content: File | string, adds: boolean): void => {
    for (const open of document.querySelectorAll("dialog")) open.close();
    const retry = (): void => {
      attempt(() => dialog.showWithOptions(content));
    };
    attempt(
      async () => {
        const source = content instanceof File ? await fileSource(content) : textSource(content);
        await (adds ? editor.insert(source, stage.pointer) : session.open(source));
      },
      { label: "Options", run: retry },
    );
  };
  const contentOf = (data: DataTransfer | null): File | string | undefined => {
    const text = data?.getData("text/plain");
    // A spreadsheet offers a picture of the cells beside their text.
    const file = [...(data?.files ?? [])].find((own) => !text || !own.type.startsWith("image/"));
    return file ?? (text?.trim() ? text : undefined);
  };
  document.addEventListener("paste", (event) => {
    const content = contentOf(event.clipboardData);
    if (!content || isTyping(event)) return;
    event.preventDefault();
    take(
      content,
      typeof content === "string" &&
        (editor.tool !== "pan" || content.replaceAll("\r", "") === editor.copied),
    );
  });
  const isForField = (event: DragEvent): boolean =>
    isTyping(event) && !event.dataTransfer?.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (isForField(event)) return;
    event.preventDefault();
    byId("drop").hidden = false;
  });
  document.addEventListener("dragleave", () => (byId("drop").hidden = true));
  document.addEventListener("drop", (event) => {
    const content = contentOf(event.dataTransfer);
    byId("drop").hidden = true;
    if (isForField(event)) return;
    event.preventDefault();
    if (content) take(content, false);
  });
}
