// The page as a whole: the heading, the filters, and the sections that they narrow.

/** Problems are drawn until about this many cells are, so that the page opens at once. */
const FIRST_CELLS = 2000;

const filter = { text: "", verdict: "", failing: false };
const results = el("div", {});

/** How many cases got each verdict. A solution that was never built counts once. */
function verdictCounts() {
  const counts = new Map(data.words.map(([verdict]) => [verdict, 0]));
  for (const solution of data.solutions) {
    const verdicts = solution.cases.length > 0 ? solution.cases.map((each) => each[1]) : [solution.verdict];
    for (const verdict of verdicts) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  }
  return [...counts].filter(([, count]) => count > 0);
}

function themeButton() {
  const root = document.documentElement;
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  return button({ class: "theme", "aria-label": "Switch between light and dark" }, () => (root.dataset.theme = isDark() ? "light" : "dark"));
}

/** @param {[string, number][]} counts */
function heading(counts) {
  const sign = { good: "✓", bad: "✗" }[data.tone] ?? "!";
  const spread = counts.map(([verdict, count]) => el("span", { class: verdict, style: `flex-grow:${count}` }));
  return el("header", { class: `hero ${data.tone}` },
    el("span", { class: "sign", "aria-hidden": "true" }, sign),
    el("div", {}, el("h1", {}, data.title), el("p", { class: "dim" }, data.totals)), themeButton(),
    el("div", { class: "spread", "aria-hidden": "true" }, ...spread));
}

/** @param {[string, number][]} counts */
function filters(counts) {
  const search = el("input", { type: "search", placeholder: "Search solutions and cases  ( / )", "aria-label": "Search solutions and cases" });
  search.addEventListener("input", () => {
    filter.text = search.value;
    drawResults();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  const chips = counts.map(([verdict, count]) => {
    const choose = () => {
      filter.verdict = filter.verdict === verdict ? "" : verdict;
      chips.forEach((chip, at) => chip.setAttribute("aria-pressed", String(counts[at][0] === filter.verdict)));
      drawResults();
    };
    return button({ class: "chip", "aria-pressed": "false", "data-verdict": verdict }, choose, badge(verdict), number(count));
  });
  const failing = button({ class: "chip only", "aria-pressed": "false" }, () => {
    filter.failing = !filter.failing;
    failing.setAttribute("aria-pressed", String(filter.failing));
    drawResults();
  }, "Failures only");
  return el("div", { class: "filters", role: "search" }, ...chips, data.findings.length > 0 && failing, search);
}

/** @param {string} text */
const folded = (text) => text.normalize("NFC").toLowerCase();

/** The solutions that pass the filters. Each word must be in the problem's id, the path or a case's name. */
function matches() {
  const terms = folded(filter.text).split(/\s+/).filter(Boolean);
  const texts = terms.length > 0 ? data.texts.map(folded) : [];
  /** @type {Map<number, Match>} */
  const found = new Map();
  data.solutions.forEach((solution, place) => {
    if (filter.failing && solution.state === "ok") return;
    const own = terms.length > 0 ? folded(`${data.problems[solution.problem].id} ${solution.path}`) : "";
    const rest = terms.filter((term) => !own.includes(term));
    /** @param {string} verdict */
    const wanted = (verdict) => !filter.verdict || verdict === filter.verdict;
    const cases = solution.cases.flatMap((each, at) => (wanted(each[1]) && rest.every((term) => texts[each[0]].includes(term)) ? [at] : []));
    if (cases.length > 0 || (solution.cases.length === 0 && rest.length === 0 && wanted(solution.verdict))) found.set(place, { solution, cases });
  });
  return found;
}

/** @param {string} title @param {...Child} content */
const section = (title, ...content) => el("section", {}, el("h2", {}, title), ...content);

function drawResults() {
  const found = matches();
  const narrowed = Boolean(filter.text.trim() || filter.verdict || filter.failing);
  const sections = [];

  const students = data.students.filter((student) => !narrowed || student.best.some((place) => place !== null && found.has(place))
    || (filter.text.trim() && folded(student.name).includes(folded(filter.text.trim()))));
  if (students.length > 0 && !data.personal) sections.push(section("Scores", classTable(students)));

  const findings = data.findings.filter((finding) => finding.solutions.some((place) => found.has(place)));
  if (findings.length > 0) {
    const list = el("div", {});
    const more = paged(list, findings, 8, (finding, index) => drawFinding(finding, index === 0));
    sections.push(section("Failures", el("div", { class: "card" }, list, more)));
  }

  const cards = data.problems.map((problem) => ({ problem, rows: /** @type {Match[]} */ ([]) }));
  for (const match of found.values()) cards[match.solution.problem].rows.push(match);
  const shown = cards.filter((card) => card.rows.length > 0 || !narrowed);
  const list = el("div", {});
  const rows = shown.length > 3 ? 12 : 30;
  let cells = 0;
  const tooMany = shown.findIndex((card) => {
    cells += card.rows.slice(0, rows).reduce((sum, row) => sum + Math.min(CELLS, row.cases.length), CELLS);
    return cells > FIRST_CELLS;
  });
  const more = paged(list, shown, tooMany < 0 ? shown.length : tooMany + 1, (card) => problemCard(card.problem, card.rows, rows));
  if (shown.length > 0) sections.push(section("Problems", list, more));
  else if (narrowed) sections.push(el("p", { class: "empty dim", role: "status" }, "No solution matches."));
  results.replaceChildren(...sections);
}

/** @param {Page["notices"][number]} notice */
function drawNotice([title, tone, items]) {
  const list = el("ul", {});
  const more = paged(list, items, 6, (item) => el("li", { class: item.includes("\n") ? "lines" : "" }, item));
  return el("section", { class: `remark ${tone}` }, el("h2", {}, title), el("div", {}, list, more));
}

const counts = verdictCounts();
drawResults();
document.querySelector("main")?.replaceChildren(heading(counts), ...data.notices.map(drawNotice), ...(counts.length > 0 ? [filters(counts)] : []), results);
