// What the build supplies.
declare module "@leitai/scripts" {
  export const engineScript: string;
  export const workerScript: string;
}

declare module "*.css" {
  const text: string;
  export default text;
}
