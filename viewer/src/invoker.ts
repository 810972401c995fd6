// Calls a component that jco has transpiled. As on a host, each call gets a fresh instance.
type Instantiate = (
  getModule: (name: string) => WebAssembly.Module,
  imports: object,
) => Record<string, { invoke(name: string, input: string): string }>;

export function invoker(
  plugin: string,
  instantiate: Instantiate,
  cores: Record<string, BufferSource>,
): (label: string, input: string) => string {
  const modules = new Map(
    Object.entries(cores).map(([name, bytes]) => [name, new WebAssembly.Module(bytes)]),
  );
  return (label, input) => {
    const exported = instantiate((name) => modules.get(name) as WebAssembly.Module, {});
    return exported["orion:plugin/functions@1.0.0"].invoke(`${plugin}.${label}`, input);
  };
}
