/** Puts the page together. */

import type { App } from "./app";
import { Launcher } from "./client";
import { Editor } from "./editor";
import { Player } from "./player";
import { Session } from "./session";
import { start } from "./start";
import { type Preferences, Storage } from "./storage";
import { messageOf } from "./text";
import { commandsOf } from "./ui/commands";
import { Controls } from "./ui/controls";
import { prepareDialogs } from "./ui/dialog";
import { element } from "./ui/dom";
import { Gestures } from "./ui/gestures";
import { attempt, dismiss, notify } from "./ui/notice";
import { Plot } from "./ui/plot";
import { usualMemoryLimit } from "./ui/setting-dialog";
import { Status } from "./ui/status";
import { recolourThumbnails } from "./ui/thumbnail";
import { Stage } from "./view/stage";
import { warmUpOnOpening } from "./warm-up";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme({ theme }: Preferences): void {
  document.documentElement.dataset.theme = theme ?? (systemIsDark.matches ? "dark" : "light");
}

async function main(): Promise<void> {
  applyTheme({});
  const storage = new Storage();
  // Without storage the page still works, and says so when it first has something to keep.
  const preferences = await storage.preferences().catch((): Preferences => ({}));
  applyTheme(preferences);
  const launcher = await Launcher.compile().catch((cause: unknown) => {
    throw new Error(`This page needs a browser with WebAssembly SIMD: ${messageOf(cause)}`, { cause });
  });
  const session = new Session(launcher);
  const stage = new Stage(element("canvas", HTMLCanvasElement), session);
  const [player, editor] = [new Player(session), new Editor(session, stage)];
  const prefer = (changes: Preferences): void => {
    Object.assign(preferences, changes);
    applyPreferences();
    storage.prefer(changes).catch(() => undefined);
  };
  const app: App = { launcher, session, player, stage, editor, preferences, prefer };

  prepareDialogs();
  const [controls, status, plot] = [new Controls(app, commandsOf(app)), new Status(app), new Plot(app)];
  new Gestures(app, update).listen();
  function update(): void {
    controls.update();
    status.update();
  }
  function applyPreferences(): void {
    applyTheme(preferences);
    launcher.memoryLimit = preferences.memoryLimit ?? usualMemoryLimit();
    stage.painter.hasLines = preferences.hasLines ?? true;
    stage.recolour();
    recolourThumbnails(stage.painter.colours);
    plot.draw();
  }
  for (const signal of [session.jobsChanged, player.changed, editor.changed, stage.painted])
    signal.listen(update);
  session.warned.listen(notify);
  warmUpOnOpening(session, launcher);
  session.queued.listen(dismiss);
  systemIsDark.addEventListener("change", applyPreferences);
  applyPreferences();
  stage.canvas.focus();
  await start(app, storage);
}

attempt(main);
