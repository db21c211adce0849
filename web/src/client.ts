/** Calls the engine in a worker. */

import { XzReadableStream } from "xz-decompress";
import { fromBase64 } from "./bytes";
import type { Engine, Reply, Request } from "./protocol";
import { Signal } from "./signal";

/** The bundler fills these in: the module as base64 of xz, and the worker's script. */
declare const ENGINE_MODULE: string;
declare const WORKER_SCRIPT: string;

/** The worker was ended, and whoever ended it tells the user why. */
export class Ended extends Error {}

interface Waiting {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** What every worker is started from. */
export class Launcher {
  memoryLimit = 0;
  readonly #script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

  private constructor(private readonly module: WebAssembly.Module) {}

  static async compile(): Promise<Launcher> {
    const bytes = new XzReadableStream(new Blob([fromBase64(ENGINE_MODULE)]).stream());
    return new Launcher(await WebAssembly.compile(await new Response(bytes).arrayBuffer()));
  }

  launch(): Worker {
    const worker = new Worker(this.#script);
    worker.postMessage(this.module);
    return worker;
  }
}

/** Its worker starts at the first call, and anew at the first after it has been ended or has crashed. */
export class Client {
  readonly progressed = new Signal<bigint>();
  readonly warned = new Signal<string>();
  /** If nobody handles a crash, the calls that were waiting fail with its message. */
  onCrash?: (message: string) => void;
  #worker?: Worker;
  #memoryLimit?: number;
  readonly #waiting: Waiting[] = [];

  constructor(private readonly launcher: Launcher) {}

  call<M extends keyof Engine>(method: M, ...args: Parameters<Engine[M]>): Promise<ReturnType<Engine[M]>> {
    const worker = (this.#worker ??= this.#start());
    if (this.#memoryLimit !== this.launcher.memoryLimit) {
      this.#memoryLimit = this.launcher.memoryLimit;
      // The call behind it fails too.
      this.call("limitMemory", this.#memoryLimit).catch(() => undefined);
    }
    return new Promise((resolve, reject) => {
      worker.postMessage({ method, args } satisfies Request);
      this.#waiting.push({ resolve, reject });
    });
  }

  /** The only way to stop work that does not pause, and to give a module's memory back. */
  end(reason: Error = new Ended()): void {
    this.#worker?.terminate();
    this.#worker = this.#memoryLimit = undefined;
    for (const call of this.#waiting.splice(0)) call.reject(reason);
  }

  #start(): Worker {
    const worker = this.launcher.launch();
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if (worker === this.#worker) this.#receive(data);
    };
    worker.onerror = ({ message }): void => {
      if (worker === this.#worker) this.#receive({ kind: "crash", message: `the engine failed: ${message}` });
    };
    return worker;
  }

  #receive(reply: Reply): void {
    if (reply.kind === "progress") this.progressed.emit(reply.generation);
    else if (reply.kind === "warning") this.warned.emit(reply.message);
    else if (reply.kind === "value") this.#waiting.shift()?.resolve(reply.value);
    else if (reply.kind === "error") this.#waiting.shift()?.reject(new Error(reply.message));
    else {
      this.end(this.onCrash ? new Ended() : new Error(reply.message));
      this.onCrash?.(reply.message);
    }
  }
}
