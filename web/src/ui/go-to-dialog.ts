/** Asks for a generation. */

import type { App } from "../app";
import { count } from "../text";
import { onSubmit, showDialog } from "./dialog";
import { element, input } from "./dom";
import { attempt } from "./notice";

export function goToDialog({ session, player }: App): () => void {
  const form = element("go-to-form", HTMLFormElement);
  const field = input(form, "generation");
  onSubmit(form, async () => {
    const text = field.value.trim();
    const isRelative = text.startsWith("+");
    const number = await session.engine.call("parseCount", text.slice(Number(isRelative)));
    const first = session.state?.start.generation ?? 0n;
    if (!isRelative && number < first) {
      throw new Error(
        `the pattern was opened or last edited at generation ${count(first)}, and cannot run backwards; Undo goes further back`,
      );
    }
    attempt(() => player.goTo(number, isRelative));
  });
  return () => {
    showDialog(element("go-to", HTMLDialogElement));
    field.select();
  };
}
