/** The part of QuickJS's standard module that the SDK and a metered bot need. */
declare module "qjs:std" {
  interface File {
    getline(): string | null;
    puts(text: string): void;
    flush(): void;
  }
  const input: File;

  export { input as in };
  export const out: File;
  export const err: File;
  /** Reads a file in the bot's folder as UTF-8. Returns null if it cannot. */
  export function loadFile(name: string): string | null;
}
