// These functions show what the engine has found: the headline, the picture, the findings and the annotated source.

import { byId, make, rebuild, spans } from "./elements";
import type { Finding, Focus, LineNote, Picture, Problem, Source } from "./messages";

function findingItem({ kind, severity, line, message, example, cause }: Finding): HTMLElement {
  const head = make("strong", {}, `${severity}: ${kind}${line > 0 ? `, line ${line}` : ""}. `);
  const more = [example, cause].filter(Boolean).map((text) => make("p", {}, text));
  const item = make("li", { className: severity }, make("p", {}, head, message), ...more);
  item.dataset.kind = kind;
  return item;
}

function showNumbers({ counts, findings, caveat }: Pick<Picture, "counts" | "findings" | "caveat">): void {
  byId("caveat").hidden = caveat === "";
  byId("caveat").textContent = caveat;
  byId("findings").replaceChildren(...findings.map(findingItem));
  byId("numbers").hidden = counts.length === 0;
  byId("counts").replaceChildren(
    ...counts.flatMap(({ name, label, value }) => {
      const number = make("dd", {}, value.toLocaleString("en"));
      number.dataset.count = name;
      return [make("dt", {}, label), number];
    }),
  );
}

export function showPicture(picture: Picture): void {
  byId("status").className = "";
  rebuild(byId("status"), picture.title, () => spans(picture.title));
  byId("detail").textContent = picture.detail;
  byId("canvas").ariaLabel = picture.description;
  byId("picture").removeAttribute("hidden");
  byId("picture").setAttribute("viewBox", `0 0 ${picture.width} ${picture.height}`);
  byId("shapes").innerHTML = picture.shapes;
  showNumbers(picture);
}

export function showProblem({ title, sentence }: Problem): void {
  byId("status").className = "problem";
  rebuild(byId("status"), title, () => [title]);
  byId("detail").textContent = sentence;
  byId("canvas").ariaLabel = title;
  byId("picture").setAttribute("hidden", "");
  byId("explanation").hidden = true;
  showNumbers({ counts: [], findings: [], caveat: "" });
}

export class SourcePanel {
  private readonly panel = byId("source");
  private source: Source = { lines: [], notes: [], firstOwnLine: 1, kernelLines: 0, ptx: [] };

  constructor() {
    this.panel.onpointerover = ({ target }) => {
      const line = target instanceof Element ? target.closest<HTMLElement>(".line") : null;
      if (line) this.lightPtx(Number(line.dataset.line));
    };
    byId("copy").onclick = () => {
      // A selection can be copied by hand where the browser keeps the clipboard from the page.
      getSelection()?.selectAllChildren(this.panel);
      const text = this.source.lines
        .slice(0, this.source.kernelLines)
        .map((words) => words.map((word) => word.text).join(""))
        .join("\n");
      navigator.clipboard?.writeText(`${text}\n`).catch(() => this.panel.focus());
    };
  }

  show(source: Source): void {
    const isOtherKernel = byId("kernel").hidden || source.firstOwnLine !== this.source.firstOwnLine;
    this.source = source;
    byId("kernel").hidden = false;
    rebuild(this.panel, source.lines, () =>
      source.lines.map((words, i) => {
        const line = make("div", { className: "line" }, make("code", {}, ...spans(words)));
        line.dataset.line = String(i + 1);
        return line;
      }),
    );
    byId("ptx").hidden = source.ptx.length === 0;
    rebuild(byId("ptx-text"), source.ptx, () => source.ptx.map(({ text }) => make("div", {}, text)));
    const first = this.panel.children[source.firstOwnLine - 1];
    if (isOtherKernel && first instanceof HTMLElement) this.panel.scrollTop = first.offsetTop - first.offsetHeight;
  }

  private lightPtx(line: number): void {
    const listing = byId("ptx-text");
    for (const [i, row] of [...listing.children].entries())
      row.classList.toggle("lit", this.source.ptx[i]?.line === line);
    const first = listing.querySelector<HTMLElement>(".lit");
    if (first) listing.scrollTop = first.offsetTop - first.offsetHeight;
  }

  annotate(notes: LineNote[]): void {
    for (const old of this.panel.querySelectorAll("small")) {
      old.parentElement?.classList.remove("decisive");
      old.remove();
    }
    for (const { line, text, colour, isDecisive } of [...this.source.notes, ...notes]) {
      const row = this.panel.children[line - 1];
      row?.classList.toggle("decisive", isDecisive);
      row?.append(make("small", {}, ...spans([{ text, colour, isBold: false }])));
    }
  }
}

export function showFocus(focus: Focus): void {
  byId("rings").innerHTML = focus.shapes;
  byId("explanation").hidden = focus.title === "";
  byId("subject").textContent = focus.title;
  byId("formulas").replaceChildren(...focus.formulas.map((words) => make("p", {}, ...spans(words))));
  byId("verdict").replaceChildren(...spans(focus.verdict));
}
