// The tables of points: solution by group, and author by problem.

/** @param {string} title @param {number} worth */
const pointsHead = (title, worth) => el("th", { scope: "col" }, title, el("small", {}, `of ${number(worth)}`));
/** @param {string} verdict @param {string} score @param {string} [why] */
const pointsCell = (verdict, score, why) => el("td", {}, why && el("small", {}, why), verdict !== "AC" && badge(verdict), el("span", { class: "points" }, score));

/** @param {Problem} problem @param {Solution[]} solutions */
function groupTable(problem, solutions) {
  if (problem.groups.length === 0 || solutions.length === 0) return [];
  const body = el("tbody", {});
  const more = paged(body, solutions, 30, (solution) =>
    el("tr", {}, el("th", { scope: "row" }, label(solution)),
      ...solution.groups.map((group) => (group ? pointsCell(group[0], number(group[1]), data.texts[group[2]]) : el("td", { class: "dim" }, "–"))),
      el("td", { class: "total" }, solution.score)));
  const head = [el("th", { scope: "col" }, "Points by group"), ...problem.groups.map((group) => pointsHead(...group)), pointsHead("Total", problem.worth)];
  return [scrollingTable(`Points by group in ${problem.id}`, head, body), more];
}

/** @param {Student[]} students */
function classTable(students) {
  const worth = data.problems.reduce((sum, problem) => sum + problem.worth, 0);
  const body = el("tbody", {});
  const more = paged(body, students, 200, (student) => {
    const link = el("a", { href: `authors/${encodeURIComponent(student.folder)}/index.html` }, student.name);
    const scores = student.best.map((place) =>
      place === null ? el("td", { class: "dim" }, "missing") : pointsCell(data.solutions[place].verdict, data.solutions[place].score));
    const meter = el("span", { class: "meter" }, el("span", { style: `width:${(100 * student.total) / (worth || 1)}%` }));
    return el("tr", {}, el("th", { scope: "row" }, link), ...scores,
      el("td", { class: "total" }, meter, el("span", { class: "points" }, number(student.total) + (student.partial ? "*" : ""))));
  });
  const head = [el("th", { scope: "col" }, "Author"), ...data.problems.map((problem) => pointsHead(problem.id, problem.worth)), pointsHead("Total", worth)];
  return el("div", { class: "card" }, scrollingTable("Scores by author", head, body), more);
}
