// Type declarations for the modules that the bundler supplies at build time.
declare module "@leitai/scripts" {
  export const engineScript: string;
  export const workerScript: string;
}

declare module "*.css" {
  const text: string;
  export default text;
}
