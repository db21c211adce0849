/** What all dialogs do. */

import { Ended } from "../client";
import { messageOf } from "../text";
import { choiceOf, make } from "./dom";
import { setIcon } from "./icons";
import { attempt } from "./notice";

export function prepareDialogs(): void {
  for (const dialog of document.querySelectorAll("dialog")) {
    const close = make("button", { ariaLabel: "Close" });
    setIcon(close, "close");
    close.addEventListener("click", () => {
      dialog.close();
    });
    dialog.querySelector(".title")?.append(close);
    // A press on the backdrop, unless it is the second half of the double click that opened the dialog.
    dialog.addEventListener("mousedown", ({ target, detail, offsetX, offsetY }) => {
      const isInside =
        offsetX >= 0 && offsetY >= 0 && offsetX < dialog.offsetWidth && offsetY < dialog.offsetHeight;
      if (target === dialog && detail < 2 && !isInside) dialog.close();
    });
  }
}

/** `work` is given the value of the button that was pressed. */
export function onSubmit(form: HTMLFormElement, work: (choice: string) => Promise<void>): void {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(() => submit(form, () => work(choiceOf(event))));
  });
}

/** Runs a form's work, and shows a failure in the form. Success closes its dialog, and so may the user meanwhile. */
async function submit(form: HTMLFormElement, work: () => Promise<void>): Promise<void> {
  const [message, dialog] = [form.querySelector(".error") ?? make("p"), form.closest("dialog")];
  message.textContent = "";
  form.ariaBusy = "true";
  try {
    await work();
    dialog?.close();
  } catch (error) {
    if (error instanceof Ended) return;
    message.textContent = messageOf(error);
    if (!dialog?.open) throw error;
  } finally {
    form.ariaBusy = null;
  }
}

/** Opens it afresh, without the last time's messages. */
export function showDialog(dialog: HTMLDialogElement): void {
  for (const message of dialog.querySelectorAll(".error")) message.textContent = "";
  for (const other of document.querySelectorAll("dialog")) if (other !== dialog) other.close();
  if (!dialog.open) dialog.showModal();
}
