// Reads the files that the command puts into a page: gzipped, and then in base64.
export function fileOf(base64: string): Blob {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes], { type: "application/gzip" });
}

export function valueIn(base64: string): Promise<object> {
  return new Response(fileOf(base64).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
