// This script unpacks the engine, the fonts and the page's bundle, and starts the page.

import sansRegular from "IBMPlexSans-Regular.ttf.gz";
import sansBold from "IBMPlexSans-SemiBold.ttf.gz";
import monoRegular from "SourceCodePro-Regular.ttf.gz";
import monoBold from "SourceCodePro-Semibold.ttf.gz";
import engine from "engine.wasm.gz";
import { isUnderCell } from "./address";
import { byId } from "./elements";
import { addFonts, mono, sans } from "./fonts";
import type { FontFile } from "./messages";
import { Page } from "./page";
import { showProblem } from "./results";

function unpacked(base64: string, format: CompressionFormat = "gzip"): Promise<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream(format))).arrayBuffer();
}

async function fontFile(family: string, weight: string, base64: string): Promise<FontFile> {
  return { family, weight, bytes: await unpacked(base64) };
}

/** A notebook's frame grows with the page in it. */
function fitFrame(): void {
  const frame = isUnderCell ? window.frameElement : null;
  const fit = (): void =>
    frame?.setAttribute("height", String(Math.ceil(document.body.getBoundingClientRect().height)));
  if (frame) new ResizeObserver(fit).observe(document.body);
}

async function start(): Promise<void> {
  const [module, bundle, ...fonts] = await Promise.all([
    unpacked(engine).then((bytes) => WebAssembly.compile(bytes)),
    unpacked(byId("bundle").textContent, "deflate"),
    fontFile(sans, "400", sansRegular),
    fontFile(sans, "600", sansBold),
    fontFile(mono, "400", monoRegular),
    fontFile(mono, "600", monoBold),
  ]);
  new Page({ engine: module, bundle, fonts });
  await addFonts(document.fonts, fonts);
}

fitFrame();
byId("sharing").hidden = isUnderCell;
start().catch((error: unknown) =>
  showProblem({
    title: "This browser cannot run the page",
    sentence: `Try a current version of your browser, or Chrome. ${error}`,
  }),
);
