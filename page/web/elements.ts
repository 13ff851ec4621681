// Text reaches the page through these functions, and so stays text.

import type { Choice, Words } from "./messages";

export function byId<Type extends Element = HTMLElement>(id: string): Type {
  const element = document.querySelector<Type>(`#${id}`);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(label: string, onclick: () => void, description = label): HTMLButtonElement {
  const element = make("button", { type: "button", onclick }, label);
  if (description !== label) element.setAttribute("aria-label", description);
  return element;
}

export function spans(words: Words): HTMLElement[] {
  return words.map(({ text, colour, isBold }) => {
    const span = make(isBold ? "b" : "span", {}, text);
    span.style.color = colour;
    return span;
  });
}

const builtFor = new WeakMap<Element, string>();

/** Fills the element anew only if `key` has changed, so that a control which is in use stays in place. */
export function rebuild(element: Element, key: unknown, children: () => (Node | string)[]): boolean {
  const text = JSON.stringify(key);
  if (builtFor.get(element) === text) return false;
  builtFor.set(element, text);
  element.replaceChildren(...children());
  return true;
}

export function fillMenu(menu: HTMLSelectElement, choices: Choice[], value: string): void {
  rebuild(menu, choices, () => choices.map((choice) => make("option", { value: choice.value }, choice.label)));
  menu.value = value;
}

export function markPressed(group: Element, index: number): void {
  for (const [i, child] of [...group.children].entries()) child.setAttribute("aria-pressed", String(i === index));
}
