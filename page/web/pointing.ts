// The mouse, a finger and the keyboard all become actions on the picture.

import { byId } from "./elements";
import type { Action, Point } from "./messages";

/** A press that moves further than this many pixels is a drag. */
const slop = 6;
/** A wheel zooms by one octave each time that it has turned this far. */
const wheelPerOctave = 60;

const pictureKeys: Record<string, Action> = {
  ArrowLeft: { kind: "moveThread", amount: -1 },
  ArrowRight: { kind: "moveThread", amount: 1 },
  ArrowUp: { kind: "moveBlock", amount: -1 },
  ArrowDown: { kind: "moveBlock", amount: 1 },
  "+": { kind: "zoom", amount: 1 },
  "=": { kind: "zoom", amount: 1 },
  "-": { kind: "zoom", amount: -1 },
  "0": { kind: "fit" },
  Escape: { kind: "unselect" },
};

function pointOf(event: MouseEvent): Point {
  const matrix = byId<SVGSVGElement>("picture").getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix);
  return { x, y };
}

function followPointer(canvas: HTMLElement, act: (action: Action) => void): void {
  let press: { at: Point; last: Point; isDrag: boolean } | null = null;
  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    press = { at: pointOf(event), last: pointOf(event), isDrag: false };
    if (canvas.classList.contains("drags")) canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const at = pointOf(event);
    if (!press && event.pointerType !== "touch") act({ kind: "hover", at });
    if (!press || !event.isPrimary) return;
    press.isDrag ||= Math.hypot(at.x - press.at.x, at.y - press.at.y) > slop;
    if (!press.isDrag || !canvas.classList.contains("drags")) return;
    act({ kind: "drag", at: press.at, shift: { x: at.x - press.last.x, y: at.y - press.last.y } });
    press.last = at;
  };
  canvas.onpointerup = () => {
    if (press && !press.isDrag) act({ kind: "click", at: press.at });
    press = null;
  };
  canvas.onpointerleave = canvas.onpointercancel = (event) => {
    press = null;
    if (event.pointerType !== "touch") act({ kind: "hover" });
  };
}

/** A plain wheel scrolls the page. A trackpad's pinch comes as a wheel with Ctrl. */
function followWheel(canvas: HTMLElement, act: (action: Action) => void): void {
  let turned = 0;
  const onWheel = (event: WheelEvent): void => {
    if (!event.ctrlKey || !document.getElementById("fit")) return;
    event.preventDefault();
    turned -= event.deltaY;
    if (Math.abs(turned) < wheelPerOctave) return;
    act({ kind: "zoom", amount: Math.sign(turned), at: pointOf(event) });
    turned = 0;
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** PageUp and PageDown scroll the page, unless there is a lecture or a row of steps to go through. */
function pagingAction(key: string): Action | undefined {
  if (key !== "PageDown" && key !== "PageUp") return undefined;
  const amount = key === "PageDown" ? 1 : -1;
  if (!byId("presentation").hidden) return { kind: "present", amount };
  return document.getElementById("step") ? { kind: "advance", amount } : undefined;
}

export function followReader(act: (action: Action) => void): void {
  const canvas = byId("canvas");
  followPointer(canvas, act);
  followWheel(canvas, act);
  // A screen reader follows the keys, and is spared each move of the mouse.
  canvas.onfocus = () => byId("explanation").setAttribute("aria-live", "polite");
  canvas.onblur = () => byId("explanation").setAttribute("aria-live", "off");
  byId("back").onclick = () => act({ kind: "present", amount: -1 });
  byId("next").onclick = () => act({ kind: "present", amount: 1 });
  document.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
    const action = pagingAction(event.key) ?? (event.target === canvas ? pictureKeys[event.key] : undefined);
    if (!action) return;
    event.preventDefault();
    act(action);
  };
}
