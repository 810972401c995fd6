// Turns the mouse and fingers on a canvas into clicks, drags and moves of the camera.
import type { Gesture, Point } from "../painter.ts";

/** All its points are in CSS pixels. */
export interface GestureHandler {
  click(at: Point, gesture: Gesture): void;
  drag(from: Point, to: Point, gesture: Gesture): void;
  /** The pointer has moved, or left. `dragFrom` is set during a drag. */
  point(at?: Point, dragFrom?: Point): void;
  pan(by: Point): void;
  zoom(factor: number, about: Point): void;
}

/** How far a pointer may slip, in pixels, and still click. */
const SLIP = { mouse: 5, touch: 12 };
const LONG_PRESS_MS = 500;
const DOUBLE_TAP_MS = 350;

interface Press {
  from: Point;
  gesture: Gesture;
  /** `spent` after a long press or a pinch: lifting the finger then does nothing. */
  kind: "click" | "drag" | "pan" | "spent";
  button: number;
}

const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => [offsetX, offsetY];

export function listenForGestures(canvas: HTMLCanvasElement, handler: GestureHandler): void {
  const pointers = new Map<number, Point>();
  let press: Press | undefined;
  let lastTap: { at: Point; time: number } | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function longPress(held: Press): void {
    if (press !== held || held.kind !== "click") return;
    held.kind = "spent";
    handler.click(held.from, { ...held.gesture, secondary: true });
  }

  function pinch(id: number, was: Point, now: Point): void {
    const [, other] = [...pointers].find(([each]) => each !== id) as [number, Point];
    handler.zoom((distance(now, other) || 1) / (distance(was, other) || 1), other);
    handler.pan([(now[0] - was[0]) / 2, (now[1] - was[1]) / 2]);
  }

  canvas.onpointerdown = (event) => {
    const [at, touch] = [pointOf(event), event.pointerType === "touch"];
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, at);
    if (press) {
      press.kind = "spent";
      return handler.point();
    }
    const isSoon = lastTap && event.timeStamp - lastTap.time < DOUBLE_TAP_MS;
    const double = Boolean(touch && isSoon && lastTap && distance(at, lastTap.at) < 2 * SLIP.touch);
    const gesture = { secondary: event.button === 2, shift: event.shiftKey, touch, double };
    press = { from: at, gesture, kind: "click", button: event.button };
    if (touch) timer = setTimeout(longPress, LONG_PRESS_MS, press);
  };
  // Only this event has the system's own count of clicks.
  canvas.onmousedown = (event) => {
    if (press && !press.gesture.touch) press.gesture.double = event.detail > 1;
    if (event.button === 1) event.preventDefault();
  };
  canvas.onpointermove = (event) => {
    const [was, now] = [pointers.get(event.pointerId), pointOf(event)];
    if (!press || !was) return handler.point(now);
    pointers.set(event.pointerId, now);
    if (pointers.size > 1) return pinch(event.pointerId, was, now);
    const slip = press.gesture.touch ? SLIP.touch : SLIP.mouse;
    // A hurried right click slips a long way, and must still give its order.
    if (press.kind === "click" && distance(press.from, now) > slip * (press.button ? 3 : 1)) {
      press.kind = press.button ? "pan" : "drag";
    }
    if (press.kind === "pan") handler.pan([now[0] - was[0], now[1] - was[1]]);
    if (press.kind === "drag") handler.point(now, press.from);
  };
  canvas.onpointerup = (event) => {
    const at = pointOf(event);
    if (press?.kind === "drag") handler.drag(press.from, at, press.gesture);
    if (press?.kind !== "click" || press.button === 1) return;
    lastTap = { at, time: event.timeStamp };
    handler.click(press.from, press.gesture);
  };
  canvas.onlostpointercapture = (event) => {
    const at = pointers.get(event.pointerId);
    pointers.delete(event.pointerId);
    clearTimeout(timer);
    if (!pointers.size) press = undefined;
    handler.point(event.pointerType === "touch" ? undefined : at);
  };
  canvas.onpointerleave = () => press || handler.point();
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    const notches = Math.max(-1, Math.min(1, event.deltaY / (event.deltaMode ? 3 : 100)));
    handler.zoom(1.3 ** -notches, pointOf(event));
  };
}
