// One case in full: its verdict, the diff, the input and the rest.

/** @param {Side} side @param {string} kind */
function diffSide(side, kind) {
  if (!side) return [el("td", { class: "number none" }), el("td", { class: "none" }, "no line")];
  const parts = side[1].map(([text, style]) => el(style & 1 ? "mark" : "span", style & 2 ? { class: "spelt" } : {}, text));
  return [el("td", { class: `number ${kind}` }, String(side[0])), el("td", { class: kind }, ...parts)];
}

/** @param {string} title @param {...Child} content */
const figure = (title, ...content) => el("figure", {}, el("figcaption", {}, title), ...content);
/** @param {string} text */
const listing = (text) => el("pre", { tabindex: "0" }, text);

/** @param {Block} block @param {Solution} solution */
function drawBlock(block, solution) {
  switch (block.kind) {
    case "message":
      return block.text.includes("\n") ? listing(block.text) : el("p", { class: "message" }, block.text);
    case "hint":
      return el("p", { class: "hint" }, el("b", {}, "Hint "), block.text);
    case "excerpt":
      return figure(block.title, listing(block.text));
    case "conversation":
      return figure("the end of the conversation", listing(block.turns.map(([who, text]) => `${who.padStart(10)} │ ${text}`).join("\n")));
    case "diff": {
      const rows = block.rows.map(([differs, expected, actual]) =>
        el("tr", {}, ...diffSide(expected, differs ? "expected" : ""), ...diffSide(actual, differs ? "actual" : "")));
      const head = ["expected", "output"].flatMap((title) => [el("td", { class: "number" }), el("th", { scope: "col" }, title)]);
      const table = el("table", {}, block.title && el("caption", {}, block.title), el("thead", {}, el("tr", {}, ...head)), el("tbody", {}, ...rows));
      return el("div", { class: "diff" }, table);
    }
    case "repeat": {
      if (solution.repeat.length === 0) return null;
      const command = `${solution.repeat.map((part) => data.texts[part]).join(solution.path)} ${block.text}`;
      const copy = button({}, () => navigator.clipboard.writeText(command).then(() => (copy.textContent = "Copied")), "Copy");
      return el("p", { class: "repeat" }, el("code", {}, command), navigator.clipboard && copy);
    }
  }
}

/** @param {number[] | null} places @param {Solution} solution */
function drawBlocks(places, solution) {
  const missing = "The details were left out to keep this page small. report.json has them.";
  const blocks = places?.map((place) => drawBlock(data.blocks[place], solution)) ?? [el("p", { class: "dim" }, missing)];
  return el("div", { class: "blocks" }, ...blocks);
}

/**
 * A case, with buttons that step through the solution's others.
 * @param {Solution} solution @param {number} first @param {(index: number) => void} [moved]
 */
function casePanel(solution, first, moved) {
  let index = first;
  const { cases } = solution;
  const failing = cases.flatMap((each, at) => (isFailure(each[1]) ? [at] : []));
  const [title, body] = [el("div", { class: "case-title", "aria-live": "polite" }), el("div", {})];
  /** @param {number} next */
  const show = (next) => {
    index = (next + cases.length) % cases.length;
    const [name, verdict, ms, kib, remarks, blocks] = cases[index];
    const facts = [words.get(verdict), ms !== null && `${time(ms)} of ${time(solution.limit)}`, ms !== null && memory(kib), data.texts[remarks]];
    title.replaceChildren(badge(verdict), el("b", {}, `case ${data.texts[name]}`), el("span", { class: "dim" }, facts.filter(Boolean).join(" · ")));
    body.replaceChildren(drawBlocks(blocks, solution));
    moved?.(index);
  };
  const steps = el("div", { class: "steps" },
    button({ "aria-label": "Previous case" }, () => show(index - 1), "‹"),
    button({ "aria-label": "Next case" }, () => show(index + 1), "›"),
    failing.length > 0 && button({}, () => show(failing.find((at) => at > index) ?? failing[0]), "Next failure"));
  show(first);
  return el("div", { class: "case" }, el("div", { class: "case-head" }, title, cases.length > 1 && steps), body);
}

/** A failure, drawn when it is first opened. @param {Finding} finding @param {boolean} open */
function drawFinding(finding, open) {
  const solution = data.solutions[finding.solutions[0]];
  const verdict = finding.case === null ? solution.verdict : solution.cases[finding.case][1];
  const summary = el("summary", {}, badge(verdict), el("b", {}, finding.subject || solution.path), el("span", { class: "dim" }, data.texts[finding.outcome]));
  const details = el("details", { class: "finding" }, summary);
  const fill = () => {
    const members = el("ul", { class: "members" });
    const several = finding.solutions.length > 1;
    const more = several && paged(members, finding.solutions, 30, (place) => el("li", {}, label(data.solutions[place])));
    details.append(el("div", { class: "panel" }, several && members, more,
      finding.says && drawBlocks(solution.blocks, solution), finding.case !== null && casePanel(solution, finding.case)));
  };
  details.open = open;
  if (open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  return details;
}

/** @param {Solution} solution */
const label = (solution) => solution.path.slice(solution.cut);
