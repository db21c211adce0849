/** Links that hold a pattern, in the part after `#`, which a browser does not send. `docs/web.md` gives the format. */

import { fromBase64, gzip, toBase64 } from "./bytes";
import type { State } from "./history";
import type { FileSource } from "./protocol";

/** Firefox opens no longer one. */
const MAX_LENGTH = 1_000_000;

export async function linkTo({ checkpoint, name, goal }: State): Promise<string> {
  const tooLong = new Error("the pattern is too large for a link; save it as a file");
  const packed = await gzip(checkpoint);
  if (packed.length > MAX_LENGTH) throw tooLong;
  const fields = new URLSearchParams({ name });
  if (goal !== undefined) fields.set("goal", String(goal));
  fields.set("pattern", toBase64(packed));
  const link = new URL(`#${fields.toString()}`, location.href).href;
  if (link.length > MAX_LENGTH) throw tooLong;
  return link;
}

/** What the part after `#` holds, if it is one of ours. */
export function readLink(hash: string): { source: FileSource; goal?: bigint } | undefined {
  const fields = new URLSearchParams(hash.slice(1));
  const [pattern, goal] = [fields.get("pattern"), fields.get("goal") ?? ""];
  if (pattern === null) return undefined;
  try {
    // A query's `+` is read as a space.
    const bytes = fromBase64(pattern.replaceAll(" ", "+"));
    const source = { kind: "file", name: fields.get("name") ?? "link", bytes } as const;
    return { source, goal: /^\d{1,39}$/.test(goal) ? BigInt(goal) : undefined };
  } catch (cause) {
    throw new Error("its pattern is not base64", { cause });
  }
}
