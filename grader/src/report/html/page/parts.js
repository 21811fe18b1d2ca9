// The data, as html/data.rs writes it, and the small parts that the rest of the page is made of.

/**
 * @typedef {[name: number, verdict: string, ms: number | null, kib: number, remarks: number, blocks: number[] | null]} Case
 * @typedef {[number: number, parts: [text: string, style: number][]] | null} Side
 * @typedef {{kind: "message" | "hint" | "repeat", text: string}
 *   | {kind: "excerpt", title: string, text: string}
 *   | {kind: "diff", title: string, rows: [differs: boolean, expected: Side, actual: Side][]}
 *   | {kind: "conversation", turns: [speaker: string, text: string][]}} Block
 * @typedef {{id: string, limits: string, note: string, worth: number, groups: [string, number][]}} Problem
 * @typedef {{problem: number, path: string, cut: number, verdict: string, expected: number,
 *   state: "ok" | "bad" | "any" | "open", score: string, limit: number, repeat: number[],
 *   groups: ([verdict: string, score: number, message: number] | null)[],
 *   blocks: number[] | null, cases: Case[]}} Solution
 * @typedef {{subject: string, outcome: number, solutions: number[], says: boolean, case: number | null}} Finding
 * @typedef {{name: string, folder: string, total: number, partial: boolean, best: (number | null)[]}} Student
 * @typedef {{title: string, totals: string, tone: string, personal: boolean, words: [string, string][],
 *   notices: [title: string, tone: string, items: string[]][], problems: Problem[], solutions: Solution[],
 *   findings: Finding[], students: Student[], texts: string[], blocks: Block[]}} Page
 * @typedef {Node | string | false | null | undefined} Child
 */

/** @type {Page} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const words = new Map(data.words);

/**
 * An element. Strings become text nodes, so nothing in the data is ever read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {Record<string, string>} attributes @param {() => void} act @param {...Child} children */
function button(attributes, act, ...children) {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", act);
  return element;
}

/**
 * Draws the first `size` items into `parent`, and returns a button that draws more.
 * @template Item
 * @param {HTMLElement} parent @param {Item[]} items @param {number} size
 * @param {(item: Item, index: number) => Node} draw
 */
function paged(parent, items, size, draw) {
  let shown = 0;
  const next = () => {
    parent.append(...items.slice(shown, shown + size).map((item, index) => draw(item, shown + index)));
    shown = Math.min(items.length, shown + size);
    size *= 2;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown === items.length;
  };
  const more = button({ class: "more" }, next);
  next();
  return more;
}

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
/** @param {number} value */
const number = (value) => numbers.format(value);
/** @param {number} ms */
const time = (ms) => (ms < 999.5 ? `${number(ms < 10 ? ms : Math.round(ms))} ms` : `${number(ms / 1000)} s`);
/** @param {number} kib */
const memory = (kib) => (kib < 1024 ? `${kib} KiB` : `${number(Math.round(kib / 102.4) / 10)} MiB`);
/** @param {string} verdict */
const isFailure = (verdict) => verdict !== "AC" && verdict !== "SKIP";
/** @param {string} verdict */
const badge = (verdict) => el("span", { class: `badge ${verdict}`, title: words.get(verdict) ?? "" }, verdict);

/** The most CPU time and memory of any case. @param {Solution} solution */
function peaks(solution) {
  const measured = solution.cases.filter((each) => each[2] !== null);
  if (measured.length === 0) return null;
  return {
    ms: measured.reduce((most, each) => Math.max(most, each[2] ?? 0), 0),
    kib: measured.reduce((most, each) => Math.max(most, each[3]), 0),
  };
}

/** A table that scrolls sideways on a narrow screen. @param {string} label @param {Child[]} head @param {HTMLElement} body */
function scrollingTable(label, head, body) {
  const table = el("table", {}, el("thead", {}, el("tr", {}, ...head)), body);
  return el("div", { class: "scores", role: "region", tabindex: "0", "aria-label": label }, table);
}
