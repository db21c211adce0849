/** Identifies or settles the pattern. A worker of its own does that, so the pattern can be looked at or run meanwhile. */

import type { App } from "../app";
import { Client, Ended } from "../client";
import { byAxis, contains, spanOf } from "../geometry";
import type { CensusRow, Facts, Identity, Settled } from "../protocol";
import { bareRule, count, messageOf, plural } from "../text";
import { byId, choiceOf, element, input, make } from "./dom";
import { attempt } from "./notice";
import { textSource } from "./open-dialog";
import { thumbnail } from "./thumbnail";

/** A census shows so many kinds at a time. */
const ROWS_PER_PAGE = 120;

export class AskPanel {
  readonly #panel = byId("ask");
  readonly #form = element("ask-form", HTMLFormElement);
  readonly #worker: Client;
  /** Tells the latest question from those that it has replaced. */
  #serial = 0;

  constructor(private readonly app: App) {
    this.#worker = new Client(app.launcher);
    this.#worker.progressed.listen((generation) => {
      byId("ask-progress").textContent = `At generation ${count(generation)}`;
    });
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      attempt(() => this.ask(choiceOf(event) === "settle" ? "settle" : "identify"));
    });
    byId("ask-stop").addEventListener("click", () => {
      this.#end(make("p", { className: "hint" }, "Stopped."));
    });
    byId("ask-close").addEventListener("click", () => {
      this.close();
    });
    const introduction = [...byId("answer").children];
    app.session.changed.listen((cause) => {
      if (cause === "opened") this.#end(...introduction);
    });
  }

  get isOpen(): boolean {
    return !this.#panel.hidden;
  }

  close(): void {
    this.#end();
    this.#panel.hidden = true;
    this.app.stage.canvas.focus();
  }

  async ask(question: "identify" | "settle"): Promise<void> {
    const { session } = this.app;
    this.#end();
    const serial = this.#serial;
    this.#panel.hidden = byId("ask-busy").hidden = false;
    byId("ask-progress").textContent = "Working";
    try {
      const { checkpoint, name } = await session.snapshot();
      if (serial !== this.#serial) return;
      const bound = await this.#worker.call("parseCount", input(this.#form, "bound").value);
      const facts = await this.#worker.call("restore", checkpoint);
      const { generation } = facts;
      const answer =
        question === "identify"
          ? await this.#identify(facts, bound)
          : this.#settled(await this.#worker.call("settle", bound), bound);
      this.#end(
        ...answer,
        make("p", { className: "hint" }, `Asked of ${name} at generation ${count(generation)}.`),
      );
    } catch (error) {
      if (serial === this.#serial)
        this.#end(make("p", { className: "error" }, error instanceof Ended ? "" : messageOf(error)));
    }
  }

  #end(...answer: Node[]): void {
    this.#serial++;
    this.#worker.end();
    byId("ask-busy").hidden = true;
    byId("answer").replaceChildren(...answer);
  }

  async #identify({ generation, bounds, setting }: Facts, bound: bigint): Promise<Node[]> {
    const found = await this.#worker.call("identify", bound);
    if (found.bound === null) return this.#identity(found);
    // On a huge grid, what a gun or a ship comes to at an edge is far off, and not what is asked.
    const reach =
      bounds &&
      ([byAxis((axis) => bounds[0][axis] - bound), byAxis((axis) => bounds[1][axis] + bound)] as const);
    if (setting.topology !== "infinite" && reach?.every((corner) => contains(spanOf(setting), corner))) {
      await this.#worker.call("configure", { rule: bareRule(setting.rule), topology: "infinite" });
      const free = await this.#worker.call("identify", bound);
      if (free.bound === null)
        return [make("p", {}, "Until it reaches an edge of the grid:"), ...this.#identity(free)];
    }
    const advice =
      BigInt(found.bound) < generation + bound
        ? "By then it had grown too large."
        : "More steps would look further.";
    return [
      make("h3", {}, "Not known"),
      make("p", {}, `It was followed to generation ${count(found.bound)}. ${advice}`),
    ];
  }

  #identity(found: Identity): Node[] {
    const facts = table({
      Name: found.name,
      apgcode: found.apgcode,
      From: found.from && `generation ${count(found.from)}`,
      Period: found.period && count(found.period),
      Speed: found.speed,
      Population: found.population && [...new Set(found.population)].map((own) => count(own)).join(" to "),
      Heat: found.heat?.toFixed(2),
      Volatility: found.volatility?.toFixed(2),
    });
    return [
      make("h3", {}, found.kind),
      facts,
      ...this.#census("Each period it adds", found.emits),
      ...this.#census("Census", found.census),
    ];
  }

  #settled(found: Settled | null, bound: bigint): Node[] {
    if (!found)
      return [
        make("h3", {}, "Not settled"),
        make("p", {}, `It is still changing after ${plural(bound, "step")}.`),
      ];
    const go = make("button", { className: "plain" }, "Go there");
    go.addEventListener("click", () => {
      attempt(() => this.app.player.goTo(BigInt(found.lifespan)));
    });
    const facts = table({
      Period: count(found.period),
      Population: count(found.population),
    });
    return [
      make("div", { className: "row" }, make("h3", {}, `Settles at generation ${count(found.lifespan)}`), go),
      facts,
      ...this.#census("Census", found.census),
      ...this.#census("Held by an edge", found.wallCensus),
    ];
  }

  #census(title: string, rows: CensusRow[] | null): Node[] {
    if (!rows?.length) return [];
    const rest = rows.toSorted((a, b) => Number(b.count) - Number(a.count));
    const list = make("div", { className: "gallery", role: "list", ariaLabel: title });
    const more = make("button", { className: "plain" }, "Show more");
    const showPage = (): void => {
      list.append(...rest.splice(0, ROWS_PER_PAGE).map((row) => this.#card(row)));
      more.hidden = rest.length === 0;
    };
    showPage();
    more.addEventListener("click", showPage);
    return [make("h4", {}, title), list, more];
  }

  #card({ code, name, count: number }: CensusRow): Node {
    const picture = thumbnail(this.app, this.app.session.engine, textSource(code));
    const words = [
      make("strong", {}, count(number)),
      make("span", {}, name ?? ""),
      make("code", { title: code }, code),
    ];
    return make("div", { role: "listitem" }, picture, ...words);
  }
}

function table(facts: Record<string, string | null | undefined>): Node {
  const rows = Object.entries(facts).flatMap(([name, value]) =>
    value ? [make("dt", {}, name), make("dd", {}, value)] : [],
  );
  return make("dl", {}, ...rows);
}
