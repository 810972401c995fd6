// Formats frames, views and other JSON for reading.
import painter from "@leitai/painter";

const WIDTH = 60;

export const frameText = (frame: unknown) => described(frame, () => painter.frameText?.(frame));
export const viewText = (view: unknown) => described(view, () => painter.viewText?.(view));

/** An action, and its name if the painter gives one. */
export function actionText(action: unknown, view: unknown): string {
  return described(action, () => {
    const name = painter.moveLabel?.(action, view);
    return name ? `${asText(action)}: ${name}` : undefined;
  });
}

/** The painter's own words if it has any, and otherwise the JSON. */
function described(value: unknown, byPainter: () => string | undefined): string {
  try {
    return byPainter() ?? asText(value);
  } catch (error) {
    return `The game's painter failed: ${error}\n\n${asText(value)}`;
  }
}

/** Short values stay on one line. */
export function asText(value: unknown, indent = ""): string {
  const short = JSON.stringify(value) ?? "";
  if (short.length <= WIDTH || typeof value !== "object" || !value) return short;
  if (Array.isArray(value) && value.every((item) => JSON.stringify(item).length < 16)) return short;
  const inner = `${indent} `;
  const lines = Array.isArray(value)
    ? value.map((item) => (indent ? JSON.stringify(item) : asText(item, inner)))
    : Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${asText(item, inner)}`);
  return `${short[0]}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${short.at(-1)}`;
}
