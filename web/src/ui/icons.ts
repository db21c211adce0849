import * as lucide from "lucide";

const ICONS = {
  anticlockwise: lucide.RotateCcw,
  ask: lucide.Microscope,
  clear: lucide.Trash2,
  clockwise: lucide.RotateCw,
  close: lucide.X,
  copy: lucide.Copy,
  cut: lucide.Scissors,
  draw: lucide.Pencil,
  erase: lucide.Eraser,
  fit: lucide.Focus,
  flipColumns: lucide.FlipVertical2,
  flipRows: lucide.FlipHorizontal2,
  goTo: lucide.FastForward,
  help: lucide.Keyboard,
  lines: lucide.Grid3x3,
  link: lucide.Link,
  more: lucide.Ellipsis,
  nextObject: lucide.Binoculars,
  open: lucide.FolderOpen,
  pan: lucide.Hand,
  paste: lucide.ClipboardPaste,
  pause: lucide.Pause,
  play: lucide.Play,
  plot: lucide.ChartLine,
  redo: lucide.Redo2,
  reset: lucide.SkipBack,
  save: lucide.Download,
  select: lucide.SquareDashed,
  setting: lucide.SlidersHorizontal,
  step: lucide.StepForward,
  theme: lucide.Moon,
  undo: lucide.Undo2,
  wholeGrid: lucide.Expand,
  zoomIn: lucide.Plus,
  zoomOut: lucide.Minus,
};

export function setIcon(button: HTMLElement, name: string): void {
  if (!(name in ICONS)) throw new Error(`there is no icon for ${name}`);
  const old = button.querySelector("svg");
  if (old?.dataset.name === name) return;
  old?.remove();
  button.prepend(
    lucide.createElement(ICONS[name as keyof typeof ICONS], { "aria-hidden": "true", "data-name": name }),
  );
}
