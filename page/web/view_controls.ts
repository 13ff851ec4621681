// These controls choose what is shown of a launch: an experiment, a lecture's step, a view, and the view's own place.

import { button, byId, fillMenu, make, markPressed, rebuild } from "./elements";
import type { Change } from "./launch_controls";
import type { Action, Controls, Option, ViewControls } from "./messages";

export interface Commands {
  change: Change;
  /** Starts again with only these options. */
  replace(options: Option[]): void;
  act(action: Action): void;
}

function showGuide({ guide }: Controls, commands: Commands): void {
  byId("guide").hidden = guide.notice === "" && guide.experiments.length === 0;
  byId("notice").hidden = guide.notice === "";
  byId("notice").textContent = guide.notice;
  rebuild(byId("experiments"), guide.experiments, () =>
    guide.experiments.map((label, i) =>
      button(label, () => commands.replace([{ name: "experiment", value: String(i + 1) }])),
    ),
  );
  markPressed(byId("experiments"), guide.experiment - 1);
}

function showViews({ views, view }: Controls, commands: Commands): void {
  rebuild(byId("views"), views, () =>
    views.map(({ label, value, question }) =>
      Object.assign(
        button(label, () => commands.change([{ name: "view", value }], ["step", "access", "request"])),
        { title: question },
      ),
    ),
  );
  markPressed(
    byId("views"),
    views.findIndex(({ value }) => value === view),
  );
}

function showPresentation({ presentation: { step, steps, asks, isBuiltUp } }: Controls): void {
  const bar = byId("presentation");
  // A build-up that has come to its end keeps its buttons, so that Back still works.
  if (steps > 0 || asks || isBuiltUp) bar.hidden = false;
  byId("place").textContent = steps === 0 ? "" : step === 0 ? "Cover" : `Step ${step} of ${steps}`;
  byId("next").textContent = asks ? "Show the answer" : "Next";
}

/** Plays the steps from the slider's, or from the first if it is at its end. */
function playButton(slider: HTMLInputElement, commands: Commands): HTMLButtonElement {
  const stepMs = 900;
  let timer: number | undefined;
  const pause = (): void => {
    clearInterval(timer);
    timer = undefined;
    play.textContent = "Play";
  };
  const advance = (): void => {
    if (!slider.isConnected || slider.value === slider.max) pause();
    else if (byId("stage").ariaBusy === "false")
      commands.change([{ name: "step", value: String(slider.valueAsNumber + 1) }]);
  };
  const play = button("Play", () => {
    if (timer !== undefined) return pause();
    if (slider.value === slider.max) commands.change([{ name: "step", value: "1" }]);
    play.textContent = "Pause";
    timer = setInterval(advance, stepMs);
  });
  return Object.assign(play, { id: "play" });
}

function tools({ cards, item, place, zooms }: ViewControls, commands: Commands): (Node | string)[] {
  const all: (Node | string)[] = [];
  if (cards.length > 0) {
    const menu = make("select", { id: "card", ariaLabel: "GPU" });
    menu.onchange = () => commands.change([{ name: "card", value: menu.value }]);
    all.push(menu);
  }
  if (item !== "") {
    all.push(
      button("‹", () => commands.act({ kind: "advance", amount: -1 }), `Previous ${item}`),
      item,
      button("›", () => commands.act({ kind: "advance", amount: 1 }), `Next ${item}`),
    );
  }
  if (place) {
    const slider = make("input", { type: "range", id: "step", min: "1", ariaLabel: item });
    slider.oninput = () => commands.change([{ name: "step", value: slider.value }]);
    all.push(slider, playButton(slider, commands));
  }
  if (zooms) {
    all.push(
      button("+", () => commands.act({ kind: "zoom", amount: 1 }), "Zoom in"),
      button("−", () => commands.act({ kind: "zoom", amount: -1 }), "Zoom out"),
      Object.assign(
        button("Fit", () => commands.act({ kind: "fit" })),
        { id: "fit" },
      ),
    );
  }
  return all;
}

function showTools(view: ViewControls, commands: Commands): void {
  rebuild(byId("tools"), [view.cards, view.item, view.place !== null, view.zooms], () => tools(view, commands));
  if (view.cards.length > 0) fillMenu(byId("card"), view.cards, view.card);
  if (view.place) Object.assign(byId("step"), { max: view.place.count, value: view.place.at });
  if (view.zooms) byId<HTMLButtonElement>("fit").disabled = !view.isZoomed;
  byId("canvas").classList.toggle("drags", view.drags);
}

export function showViewControls(controls: Controls, commands: Commands): void {
  showGuide(controls, commands);
  showViews(controls, commands);
  showPresentation(controls);
  showTools(controls.ofView, commands);
  byId("note").hidden = controls.note === "";
  byId("note").textContent = controls.note;
}
