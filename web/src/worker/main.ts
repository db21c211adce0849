/** A worker's entry point: it answers requests in turn. */

import { initSync } from "../../generated/engine";
import type { Reply, Request } from "../protocol";
import { WasmEngine, isRefusal } from "./engine";

let panic: string | undefined;
Object.assign(self, {
  onPanic: (message: string): void => {
    panic = message;
  },
  onWarning: (message: string): void => {
    send({ kind: "warning", message });
  },
});

function send(reply: Reply, transfer: Transferable[] = []): void {
  self.postMessage(reply, transfer);
}

/** Large results are handed over, not copied. */
function buffersOf(value: unknown): Transferable[] {
  const parts = value instanceof Uint8Array ? [value] : Object.values(value ?? {});
  return parts.filter((part) => part instanceof Uint8Array).map((part) => part.buffer);
}

/** After a trap the module's state is not to be trusted. A `RangeError` is the script's own lack of memory. */
function failure(error: unknown): Reply {
  if (typeof error === "object" && error !== null && "suppressed" in error) return failure(error.suppressed);
  if (isRefusal(error)) return { kind: "error", message: error.message };
  const isMemory = !panic && (error instanceof WebAssembly.RuntimeError || error instanceof RangeError);
  const message = isMemory ? "the browser ran out of memory" : `the engine failed: ${panic ?? String(error)}`;
  return { kind: "crash", message };
}

const engine = new WasmEngine({
  reached: (generation): void => {
    send({ kind: "progress", generation });
  },
});

self.onmessage = ({ data }: MessageEvent<WebAssembly.Module | Request>): void => {
  if (data instanceof WebAssembly.Module) {
    initSync({ module: data });
    return;
  }
  try {
    const value = (engine[data.method] as (...args: unknown[]) => unknown).apply(engine, data.args);
    send({ kind: "value", value }, buffersOf(value));
  } catch (error) {
    send(failure(error));
  }
};
