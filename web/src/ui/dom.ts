/** Finding and making elements. Text only ever enters the page as text nodes. */

export function element<T extends Element>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} named ${id}`);
  return found;
}

export function byId(id: string): HTMLElement {
  return element(id, HTMLElement);
}

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Leaves equal text alone, which spares a layout at every frame. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function input(form: HTMLFormElement, name: string): HTMLInputElement {
  // A select or a text area serves as well, for the properties that they share.
  return form.elements.namedItem(name) as HTMLInputElement;
}

/** The value of the button that submitted a form. */
export function choiceOf({ submitter }: SubmitEvent): string {
  return (submitter as HTMLButtonElement | null)?.value ?? "";
}
