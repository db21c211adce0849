/** Changes the rule, the grid and the memory limit. */

import type { App } from "../app";
import { byteSize } from "../text";
import { onSubmit, showDialog } from "./dialog";
import { element, input } from "./dom";
import { SettingFields } from "./setting-fields";

/** A module has 4 GiB at most, and needs room beside the limit for the state on show. */
const MEMORY_LIMITS = [16, 64, 256, 512, 1024, 2048].map((megabytes) => megabytes * 2 ** 20);

/** A quarter of the device's memory. Only some browsers tell that. */
export function usualMemoryLimit(): number {
  const { deviceMemory = 4 } = navigator as { deviceMemory?: number };
  return MEMORY_LIMITS.findLast((limit) => limit <= (deviceMemory * 2 ** 30) / 4) ?? 0;
}

export function settingDialog(app: App): () => void {
  const form = element("setting-form", HTMLFormElement);
  const [fields, memory] = [new SettingFields(form), input(form, "memory")];
  let unchanged = "";
  memory.append(...MEMORY_LIMITS.map((limit) => new Option(byteSize(limit), String(limit))));
  onSubmit(form, async () => {
    app.prefer({ memoryLimit: Number(memory.value) });
    if (JSON.stringify(fields.value) === unchanged) return;
    const before = String(app.session.facts.setting.sides);
    await app.session.configure(fields.value);
    if (String(app.session.facts.setting.sides) !== before) app.stage.fit(false);
  });
  return () => {
    fields.fill(app.session.facts.setting);
    unchanged = JSON.stringify(fields.value);
    memory.value = String(app.launcher.memoryLimit);
    showDialog(element("setting", HTMLDialogElement));
    input(form, "rule").select();
  };
}
