// The build makes these modules.

declare module "*.gz" {
  const base64: string;
  export default base64;
}

declare module "worker.txt" {
  const script: string;
  export default script;
}

declare module "engine.js" {
  export interface Session {
    answer(request: string): string;
  }
  export default function createEngine(settings: {
    locateFile(name: string): string;
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  }): Promise<{ Session: new (bundle: Uint8Array) => Session }>;
}
