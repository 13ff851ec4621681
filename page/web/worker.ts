// The engine runs in this worker, so that the page never waits for a launch.

import createEngine, { type Session } from "engine.js";
import { addFonts, mono, sans } from "./fonts";
import type { Answer, Request, Setup } from "./messages";

declare const fonts: FontFaceSet;

const canvas = new OffscreenCanvas(1, 1).getContext("2d");

/** Returns the width in ems. page/browser/fonts.cpp calls this. */
function measureText(text: string, isMono: boolean, isBold: boolean): number {
  const size = 1000;
  if (!canvas) throw new Error("The browser cannot measure text in a worker.");
  const font = `${isBold ? "600 " : ""}${size}px "${isMono ? mono : sans}"`;
  if (canvas.font !== font) canvas.font = font;
  canvas.fontKerning = "none";
  return canvas.measureText(text).width / size;
}

async function open(setup: Setup): Promise<Session> {
  Object.assign(globalThis, { measureText });
  await addFonts(fonts, setup.fonts);
  const engine = await new Promise<Awaited<ReturnType<typeof createEngine>>>((resolve, reject) => {
    createEngine({
      locateFile: (name) => name,
      instantiateWasm: (imports, receive) => void WebAssembly.instantiate(setup.engine, imports).then(receive, reject),
    }).then(resolve, reject);
  });
  return new engine.Session(new Uint8Array(setup.bundle));
}

async function answer(session: Promise<Session>, request: Request): Promise<Answer> {
  try {
    return { reply: JSON.parse((await session).answer(JSON.stringify(request))) };
  } catch (error) {
    return { failure: String(error) };
  }
}

self.onmessage = (first: MessageEvent<Setup>): void => {
  const session = open(first.data);
  self.onmessage = async ({ data }: MessageEvent<Request>): Promise<void> => postMessage(await answer(session, data));
};
