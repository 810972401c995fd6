// Formats JSON for reading. Short values stay on one line.
const WIDTH = 60;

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
