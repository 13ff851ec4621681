import type { FontFile } from "./messages";

export const sans = "IBM Plex Sans";
export const mono = "Source Code Pro";

export async function addFonts(to: FontFaceSet, fonts: FontFile[]): Promise<void> {
  const faces = fonts.map(({ family, weight, bytes }) => new FontFace(family, bytes, { weight }).load());
  for (const face of await Promise.all(faces)) to.add(face);
}
