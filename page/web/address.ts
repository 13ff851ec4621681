// The options stand after the # of the address, as in #n=1025&block=256.

import type { Option } from "./messages";

/** A page under a notebook's cell has no address of its own. */
export const isUnderCell = location.protocol === "about:";

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A % that was typed by hand stands for itself.
    return text;
  }
}

/** The signs of sizes and formulas stay readable. */
function encoded(text: string): string {
  return encodeURIComponent(text).replace(/%(2B|2C|2F|3D)/g, decodeURIComponent);
}

export function readAddress(): Option[] {
  const parts = location.hash.slice(1).split("&").filter(Boolean);
  return parts.map((part) => {
    const [name = "", ...value] = part.split("=").map(decoded);
    return value.length > 0 ? { name, value: value.join("=") } : { name };
  });
}

let pendingWrite = 0;

export function writeAddress(options: Option[]): void {
  if (isUnderCell) return;
  const text = options.map(({ name, value }) => (value === undefined ? name : `${name}=${encoded(value)}`)).join("&");
  clearTimeout(pendingWrite);
  // Safari allows only a few changes of the address in each second.
  pendingWrite = setTimeout(
    () =>
      history.replaceState(
        null,
        "",
        location.href.replace(/#.*|$/, () => text && `#${text}`),
      ),
    120,
  );
}

export function cancelWrite(): void {
  clearTimeout(pendingWrite);
}

/** Returns the options without those of the `dropped` names, and with `added` in place of their namesakes. */
export function changed(options: Option[], added: Option[], dropped: string[] = []): Option[] {
  const names = new Set([...dropped, ...added.map(({ name }) => name)]);
  return [...options.filter(({ name }) => !names.has(name)), ...added];
}
