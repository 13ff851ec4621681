import { cancelWrite, changed, isUnderCell, readAddress, writeAddress } from "./address";
import { byId } from "./elements";
import { Engine, type Listener } from "./engine";
import { LaunchControls } from "./launch_controls";
import type { Action, Answer, Option, Request, Setup } from "./messages";
import { followReader } from "./pointing";
import { SourcePanel, showFocus, showPicture, showProblem } from "./results";
import { type Commands, showViewControls } from "./view_controls";

/** After this long, the old picture fades and the reader is offered Stop. */
const slowMs = 350;
/** The views need this width. A narrower screen shows them smaller. */
const narrowestPicture = 346;
/** The header, the views and the headline take this height. A picture does not follow their small changes. */
const aboveCanvas = 184;

/** The page holds the options, and keeps the address, the controls and the picture in step with them. */
export class Page implements Listener, Commands {
  private options: Option[] = [];
  private theme: string | undefined;
  private width = 0;
  private room: number | null = null;
  private slowTimer = 0;
  private isStopped = false;
  private readonly ownTheme = document.documentElement.dataset.theme;
  private readonly prefersDark = matchMedia("(prefers-color-scheme: dark)");
  private readonly engine: Engine;
  private readonly launchControls = new LaunchControls((added, dropped) => this.change(added, dropped));
  private readonly source = new SourcePanel();

  constructor(setup: Setup) {
    this.engine = new Engine(setup, this);
    followReader((action) => this.act(action));
    byId("stop").onclick = () => this.stop();
    byId("theme").onclick = () => {
      this.theme = this.isDark() ? "light" : "dark";
      this.replace(this.options);
    };
    this.prefersDark.onchange = () => this.replace(this.options);
    window.onhashchange = () => this.followAddress();
    this.followAddress();
    new ResizeObserver(() => {
      if (this.pictureWidth() !== this.width && !this.isStopped) this.engine.act({ kind: "show" });
    }).observe(byId("canvas"));
  }

  change(added: Option[], dropped?: string[]): void {
    this.replace(changed(this.options, added, dropped));
  }

  replace(options: Option[]): void {
    this.options = options;
    this.isStopped = false;
    const theme = this.theme ?? this.ownTheme;
    if (theme) document.documentElement.dataset.theme = theme;
    else delete document.documentElement.dataset.theme;
    byId("theme").textContent = this.isDark() ? "Light" : "Dark";
    this.engine.show();
  }

  act(action: Action): void {
    // Pointing must not start a stopped launch again.
    if (!this.isStopped || action.kind === "present") this.engine.act(action);
  }

  requestFor(action: Action): Request {
    if (action.kind === "show") this.measure();
    return { options: this.options, action, width: this.width, room: this.room, isDark: this.isDark() };
  }

  receive(answer: Answer, isStale: boolean): void {
    if ("failure" in answer) {
      this.isStopped = !isStale;
      showProblem({
        title: "The page's engine failed",
        sentence: `Choose a smaller launch, or a newer browser. ${answer.failure}`,
      });
      return;
    }
    const { whole, focus } = answer.reply;
    if (whole) {
      this.isStopped = false;
      "picture" in whole ? showPicture(whole.picture) : showProblem(whole.problem);
      this.source.show(whole.source);
    }
    if (focus) showFocus(focus);
    this.source.annotate(focus?.notes ?? []);
    if (!whole || isStale) return;
    this.options = whole.options;
    writeAddress(this.theme ? [...this.options, { name: "theme", value: this.theme }] : this.options);
    this.launchControls.show(whole.controls);
    showViewControls(whole.controls, this);
  }

  setBusy(isBusy: boolean): void {
    const stage = byId("stage");
    if (stage.ariaBusy === String(isBusy)) return;
    stage.ariaBusy = String(isBusy);
    const setSlow = (isSlow: boolean): void => {
      stage.classList.toggle("slow", isSlow);
      byId("busy").hidden = !isSlow;
    };
    clearTimeout(this.slowTimer);
    setSlow(false);
    if (isBusy) this.slowTimer = setTimeout(() => setSlow(true), slowMs);
  }

  private stop(): void {
    this.engine.stop();
    this.isStopped = true;
    showProblem({ title: "This launch was stopped", sentence: "Choose another, or reload the page to run it again." });
  }

  private followAddress(): void {
    cancelWrite();
    const options = readAddress();
    this.theme = options.find(({ name, value }) => name === "theme" && (value === "light" || value === "dark"))?.value;
    this.replace(options);
  }

  private isDark(): boolean {
    const theme = this.theme ?? this.ownTheme;
    return theme ? theme === "dark" : this.prefersDark.matches;
  }

  private measure(): void {
    this.width = this.pictureWidth();
    const hasSidebar = byId("stage").offsetLeft > 0;
    this.room = hasSidebar && !isUnderCell ? innerHeight - aboveCanvas : null;
  }

  private pictureWidth(): number {
    return Math.max(byId("canvas").clientWidth, narrowestPicture);
  }
}
