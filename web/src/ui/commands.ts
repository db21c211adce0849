/** Everything that a button or a key does. The keys are Golly's, where a browser leaves them free. */

import type { App } from "../app";
import { TOOLS, type Tool } from "../editor";
import { byAxis, spanOf } from "../geometry";
import type { Cell, Pair, Turn } from "../protocol";
import type { Pose } from "../view/camera";
import { AskPanel } from "./ask-panel";
import { acceptPatterns, copyText } from "./clipboard";
import { showDialog } from "./dialog";
import { byId, element } from "./dom";
import { goToDialog } from "./go-to-dialog";
import { dismiss } from "./notice";
import { OpenDialog, textSource } from "./open-dialog";
import { copyLink, saveDialog } from "./save-dialog";
import { settingDialog } from "./setting-dialog";

export interface Command {
  label: string;
  /** As `KeyboardEvent.key`, after any "Ctrl+" or "Shift+". */
  keys?: string[];
  run: (key?: string) => unknown;
  isEnabled?: () => boolean;
  isPressed?: () => boolean;
}

export type Commands = Record<string, Command>;

const ARROWS: Record<string, Pair<number>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
/** Golly's keys for 1 to 32 pixels a cell. */
const SCALE_KEYS = ["1", "2", "4", "8", "6", "3"];
const PAN_SHARE = 1 / 8;

export function commandsOf(app: App): Commands {
  const open = new OpenDialog(app);
  const ask = new AskPanel(app);
  acceptPatterns(app, open);
  return { ...running(app, ask), ...viewing(app), ...editing(app, open), ...general(app, open) };
}

function running(app: App, ask: AskPanel): Commands {
  const { session, player, editor } = app;
  const stop = (): void => {
    if (session.jobs.length > 0) session.stop();
    else if (editor.selection) editor.select(undefined);
    else if (ask.isOpen) ask.close();
    else dismiss();
  };
  const toggle = async (): Promise<void> => {
    if (player.isPlaying) player.pause();
    else await player.play();
  };
  return {
    play: { label: "Play or pause", keys: ["Enter"], run: toggle },
    step: { label: "Step", keys: [" "], run: () => player.step() },
    stop: { label: "Stop", keys: ["Escape"], run: stop },
    faster: { label: "Faster", keys: ["+", "="], run: () => player.speed++ },
    slower: { label: "Slower", keys: ["-", "_"], run: () => player.speed-- },
    goTo: { label: "Go to a generation", keys: ["g"], run: goToDialog(app) },
    reset: { label: "Reset", keys: ["r"], run: () => session.reset() },
    ask: { label: "Analyse the pattern", keys: ["i"], run: () => ask.ask("identify") },
  };
}

function viewing({ session, stage, editor, preferences, prefer }: App): Commands {
  const { camera, painter } = stage;
  let object: Cell | undefined;
  session.changed.listen((cause) => (object = cause === "advanced" ? object : undefined));
  const pan = (key = ""): void => {
    const to = byAxis(
      (axis) => camera.middle[axis] - (ARROWS[key]?.[axis] ?? 0) * camera.size[axis] * PAN_SHARE,
    );
    stage.moveTo(camera.moved(camera.middle, to), true);
  };
  const nextObject = async (): Promise<Pose | undefined> => {
    object = await session.engine.call("nextObject", object);
    return object && camera.centredOn(object, Math.max(3, stage.target.zoom));
  };
  return {
    move: { label: "Pan", keys: Object.keys(ARROWS), run: pan },
    zoomIn: { label: "Zoom in", keys: ["]"], run: () => stage.zoomBy(1) },
    zoomOut: { label: "Zoom out", keys: ["["], run: () => stage.zoomBy(-1) },
    scale: {
      label: "1 to 32 pixels a cell",
      keys: SCALE_KEYS,
      run: (key = "") => stage.zoomBy(SCALE_KEYS.indexOf(key) - stage.target.zoom),
    },
    fit: {
      label: "Fit and follow the cells",
      keys: ["f", "t"],
      run: () => stage.fit(),
      isPressed: () => stage.isFollowing,
    },
    fitSelection: {
      label: "Fit the selection",
      keys: ["Shift+f"],
      run: (): void => {
        if (editor.selection) stage.show(editor.selection);
      },
    },
    wholeGrid: {
      label: "Show the whole grid",
      keys: ["w"],
      run: () => stage.show(spanOf(session.facts.setting)),
      isEnabled: () => !session.facts.setting.sides.includes(null),
    },
    nextObject: {
      label: "Go to the next object",
      keys: ["n"],
      run: () => stage.seek(nextObject()),
      isEnabled: () => session.facts.population > 0n,
    },
    lines: {
      label: "Grid lines",
      keys: ["l"],
      run: () => prefer({ hasLines: !painter.hasLines }),
      isPressed: () => painter.hasLines,
    },
    plot: {
      label: "Population plot",
      keys: ["p"],
      run: () => prefer({ hasPlot: preferences.hasPlot === false }),
      isPressed: () => preferences.hasPlot !== false,
    },
  };
}

function editing({ session, editor, stage }: App, open: OpenDialog): Commands {
  const isEnabled = (): boolean => editor.selection !== undefined;
  const tool = (name: Tool, label: string, ...keys: string[]): Command => ({
    label,
    keys,
    run: () => (editor.tool = name),
    isPressed: () => editor.tool === name,
  });
  const turn = (name: Turn, label: string, key: string): Command => ({
    label,
    keys: [key],
    run: () => editor.transform(name),
    isEnabled,
  });
  const copy = (text = editor.copy()): Promise<void> => copyText(text, "The selection is copied as RLE.");
  const cut = async (): Promise<string> => {
    const text = await editor.copy();
    await editor.erase();
    return text;
  };
  const nudge = (key = ""): Promise<void> =>
    editor.transform(
      "none",
      byAxis((axis) => BigInt(ARROWS[key.replace("Shift+", "")]?.[axis] ?? 0)),
    );
  return {
    pan: tool("pan", "Pan tool", "m"),
    draw: tool("draw", "Draw", "d", "F2"),
    erase: tool("erase", "Erase", "e"),
    select: tool("select", "Select", "s", "F4"),
    nextTool: {
      label: "Next tool",
      keys: ["c"],
      run: () => (editor.tool = TOOLS[TOOLS.indexOf(editor.tool) + 1] ?? "pan"),
    },
    selectAll: { label: "Select all", keys: ["a", "Ctrl+a"], run: () => editor.select(session.facts.bounds) },
    deselect: { label: "Remove the selection", keys: ["k"], run: () => editor.select(undefined) },
    nudge: {
      label: "Move it",
      keys: Object.keys(ARROWS).map((key) => `Shift+${key}`),
      run: nudge,
      isEnabled,
    },
    clockwise: turn("clockwise", "Turn clockwise", ">"),
    anticlockwise: turn("anticlockwise", "Turn anticlockwise", "<"),
    flipColumns: turn("left-right", "Flip left to right", "x"),
    flipRows: turn("top-bottom", "Flip top to bottom", "y"),
    cut: { label: "Cut", keys: ["Ctrl+x"], run: () => copy(cut()), isEnabled },
    copy: { label: "Copy as RLE", keys: ["Ctrl+c"], run: () => copy(), isEnabled },
    paste: {
      label: "Paste the last copy",
      keys: ["v"],
      run: () =>
        editor.copied ? editor.insert(textSource(editor.copied), stage.pointer) : open.show("file"),
    },
    clear: { label: "Delete the cells", keys: ["Delete", "Backspace"], run: () => editor.erase(), isEnabled },
    undo: {
      label: "Undo",
      keys: ["z", "Ctrl+z"],
      run: () => session.undo(),
      isEnabled: () => session.history.past.length + session.jobs.length > 0,
    },
    redo: {
      label: "Redo",
      keys: ["Shift+z", "Ctrl+Shift+z", "Ctrl+y"],
      run: () => session.redo(),
      isEnabled: () => session.history.future.length > 0 || session.jobs.some((job) => job.travels),
    },
  };
}

function general(app: App, open: OpenDialog): Commands {
  const isDark = (): boolean => document.documentElement.dataset.theme === "dark";
  const setting = settingDialog(app);
  byId("setting-summary").addEventListener("click", setting);
  return {
    open: { label: "Open a pattern", keys: ["o", "Ctrl+o"], run: () => open.show() },
    save: { label: "Save or share", keys: ["Ctrl+s"], run: saveDialog(app) },
    link: { label: "Copy a link", run: () => copyLink(app) },
    setting: { label: "Rule and grid", keys: [","], run: setting },
    theme: {
      label: "Dark theme",
      keys: ["b"],
      run: () => app.prefer({ theme: isDark() ? "light" : "dark" }),
      isPressed: isDark,
    },
    help: {
      label: "Keys and help",
      keys: ["?", "h"],
      run: () => showDialog(element("help", HTMLDialogElement)),
    },
  };
}
