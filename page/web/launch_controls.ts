// These controls choose the launch: the sizes, the grid's formula and the boundary check.

import { button, byId, fillMenu, make, markPressed, rebuild } from "./elements";
import type { Controls, Option, SizeGroup } from "./messages";

export type Change = (added: Option[], dropped?: string[]) => void;

function nearestStop(stops: number[], value: number): number {
  const distances = stops.map((stop) => Math.abs(stop - value));
  return distances.indexOf(Math.min(...distances));
}

export class LaunchControls {
  private sizes: SizeGroup[] = [];
  private grid = "";
  private readonly menu = make("select", { id: "grid-formula", ariaLabel: "How the grid is chosen" });
  private readonly guard = byId<HTMLInputElement>("guard");

  constructor(private readonly change: Change) {
    byId("launch").onsubmit = (event) => event.preventDefault();
    this.menu.onchange = () => this.setGrid(this.menu.value);
    this.guard.onchange = () => change([{ name: this.guard.checked ? "guard" : "no-guard" }], ["guard", "no-guard"]);
  }

  show(controls: Controls): void {
    this.sizes = controls.sizes;
    this.grid = controls.grid;
    byId("launch").hidden = false;
    const labels = this.sizes.map(({ sliders }) => sliders.map(({ label }) => label));
    if (rebuild(byId("sizes"), labels, () => this.sizes.map((group, i) => this.fieldset(group, i)))) {
      byId("part-tabs").replaceChildren(...this.sizes.map(({ title }, i) => button(title, () => this.bringForward(i))));
      this.bringForward(0);
    }
    for (const [i, { sliders }] of this.sizes.entries()) {
      for (const axis of sliders.keys()) this.showSize(i, axis);
    }
    fillMenu(this.menu, controls.grids, controls.grid);
    byId("guard-row").hidden = controls.guard === "";
    byId("guard-row").title = `Run the kernel with or without its if (${controls.guard}).`;
    this.guard.checked = controls.guarded;
  }

  /** A phone shows one group at a time. */
  private bringForward(index: number): void {
    markPressed(byId("part-tabs"), index);
    for (const [i, group] of [...byId("sizes").children].entries()) group.classList.toggle("shown", i === index);
  }

  private fieldset({ option, title, sliders }: SizeGroup, index: number): HTMLElement {
    const rows = sliders.map(({ label }, axis) => {
      const id = `${option}-${axis}`;
      const ariaLabel = option === "n" ? label : `${title}.${label}`;
      const slider = make("input", { type: "range", id: `${id}-slider`, ariaLabel });
      const field = make("input", { type: "number", id, ariaLabel, min: "1", inputMode: "numeric" });
      slider.oninput = () => this.setSize(index, axis, this.sizes[index]?.sliders[axis]?.stops[slider.valueAsNumber]);
      field.oninput = () => this.setSize(index, axis, field.value === "" ? undefined : field.valueAsNumber);
      field.onblur = () => this.showSize(index, axis);
      return make("div", { className: "size" }, make("label", { htmlFor: id }, label), slider, field);
    });
    return make("fieldset", {}, make("legend", {}, title), ...(option === "grid" ? [this.menu] : []), ...rows);
  }

  private showSize(index: number, axis: number): void {
    const group = this.sizes[index];
    const size = group?.sliders[axis];
    if (!group || !size) return;
    const slider = byId<HTMLInputElement>(`${group.option}-${axis}-slider`);
    const field = byId<HTMLInputElement>(`${group.option}-${axis}`);
    slider.max = String(size.stops.length - 1);
    slider.valueAsNumber = nearestStop(size.stops, size.value);
    slider.ariaValueText = String(size.value);
    // What is being typed is left alone while it stands for this size, or for none yet.
    if (
      document.activeElement !== field ||
      (field.value !== "" && field.validity.valid && field.valueAsNumber !== size.value)
    )
      field.valueAsNumber = size.value;
  }

  private setSize(index: number, axis: number, value: number | undefined): void {
    const group = this.sizes[index];
    const size = group?.sliders[axis];
    if (!group || !size || value === undefined) return;
    size.value = value;
    this.showSize(index, axis);
    const text = group.sliders.map((each) => each.value).join(",");
    if (group.option === "grid") {
      this.setGrid(text);
    } else {
      // The grid is stated too, as one of plain numbers would otherwise be rounded up again.
      this.change([
        { name: group.option, value: text },
        { name: "grid", value: this.grid },
      ]);
    }
  }

  private setGrid(value: string): void {
    this.grid = value;
    this.change([{ name: "grid", value }]);
  }
}
