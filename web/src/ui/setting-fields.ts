/** The fields for a rule and a grid, which three forms have. */

import type { Pair, Setting, TypedSetting } from "../protocol";
import { count } from "../text";
import { element, input } from "./dom";

export class SettingFields {
  /** With `hasPatch`, the size is that of a soup, and so counts on any grid. */
  constructor(
    private readonly form: HTMLFormElement,
    private readonly hasPatch = false,
  ) {
    form
      .querySelector("[data-setting-fields]")
      ?.append(element("setting-fields", HTMLTemplateElement).content.cloneNode(true));
    form.addEventListener("input", () => {
      this.#enable();
    });
  }

  get sides(): Pair<string> {
    const [rows, cols] = [input(this.form, "rows"), input(this.form, "cols")];
    return [rows.value, cols.value.trim() === "" || cols.disabled ? rows.value : cols.value];
  }

  get value(): TypedSetting {
    const [rule, topology] = [input(this.form, "rule").value.trim(), input(this.form, "topology").value];
    return { rule, topology, sides: this.#hasSuffix || topology === "infinite" ? undefined : this.sides };
  }

  fill({ rule, topology, sides }: Omit<Setting, "hasSeams">): void {
    input(this.form, "rule").value = rule;
    // A topology that is not in the list comes with a suffix, and the list is for when that is taken off.
    input(this.form, "topology").value = topology;
    input(this.form, "topology").value ||= "torus";
    input(this.form, "rows").value = count(sides[0] ?? 256n);
    input(this.form, "cols").value = count(sides[1] ?? 256n);
    this.#enable();
  }

  get #hasSuffix(): boolean {
    return input(this.form, "rule").value.includes(":");
  }

  #enable(): void {
    const topology = input(this.form, "topology");
    const hasSize = this.hasPatch || !(this.#hasSuffix || topology.value === "infinite");
    topology.disabled = this.#hasSuffix;
    this.form.classList.toggle("has-suffix", this.#hasSuffix);
    input(this.form, "rows").disabled = !hasSize;
    input(this.form, "cols").disabled = !hasSize || (topology.value === "sphere" && !topology.disabled);
  }
}
