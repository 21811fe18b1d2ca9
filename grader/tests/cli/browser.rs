//! `index.html` in headless Chromium: a script added to a copy of the page acts as a user would.

use serde_json::{Value, json};

use crate::kit::{self, Project};

const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--dump-dom",
];

const HELPERS: &str = r#"
    const all = (selector) => [...document.querySelectorAll(selector)];
    const one = (selector) => document.querySelector(selector);
    const texts = (selector) => all(selector).map((element) => element.textContent);
    const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const type = (text) => Object.assign(one("input"), { value: text }).dispatchEvent(new Event("input"));
"#;

/// Checks what the script returns on one page of the project's reports, in a window this wide.
#[track_caller]
fn assert_page(project: &Project, page: &str, width: u32, script: &str, expected: Value) {
    if !kit::has(&["chromium"]) {
        return;
    }
    // The result replaces the page, with JSON escapes where HTML would change it.
    let probe = format!(
        "<script>{{ {HELPERS}
        let result;
        try {{ result = (() => {{ {script} }})(); }} catch (error) {{ result = String(error); }}
        const escape = (character) => '\\\\u00' + character.charCodeAt(0).toString(16);
        document.documentElement.textContent = 'RESULT' + JSON.stringify(result).replace(/[<>&]/g, escape);
        }}</script>"
    );
    project.write("copy.html", project.read(&format!("out/{page}")) + &probe);

    let mut browser = project.program("chromium");
    browser.args(FLAGS).args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", project.temporary.join("profile").display()));
    browser.arg(format!("--window-size={width},800")).arg(project.root.join("copy.html"));
    let done = browser.output().unwrap();
    let dom = String::from_utf8_lossy(&done.stdout);
    let result = dom.split_once(">RESULT").and_then(|(_, rest)| rest.split_once("</html>"));
    let (result, _) = result.unwrap_or_else(|| panic!("{done:?}"));
    assert_eq!(serde_json::from_str::<Value>(result).unwrap(), expected);
}

fn graded(project: Project, code: i32) -> Project {
    project.grader(&["run", "--report-dir", "out"], code);
    project
}

/// Prints 13 where the sum is 12.
fn unlucky() -> String {
    kit::c(&kit::ADD.replace("a+b", "a+b+(a+b==12)"))
}

fn two_solutions() -> Project {
    let project = Project::new();
    project.write("testcases/sum/few.in", "1 2\n").write("testcases/sum/few.out", "3\n");
    project.write("testcases/sum/many.in", "10 2\n").write("testcases/sum/many.out", "12\n");
    project.write("solutions/sum/right.c", kit::sum()).write("solutions/sum/풀이.c", unlucky());
    graded(project, 1)
}

#[test]
fn the_first_failure_is_open_and_no_verdict_is_colour_alone() {
    let script = r#"return [texts("h1"), texts(".cell"), texts("td:has(mark)"), texts("figure pre"),
        texts(".repeat code"), all(".plot .limit").length];"#;
    let repeat = "grader run sum --solution 'solutions/sum/풀이.c' --case many";
    let expected = json!([["Failed"], ["✓", "✓", "✓", "W"], ["12", "13"], ["10 2"], [repeat], 2]);
    assert_page(&two_solutions(), "index.html", 1280, script, expected);
}

#[test]
fn filters_search_and_keys() {
    let script = r#"
        const seen = [];
        const look = () => seen.push(all(".cell").map((cell) => cell.title).join("; "));
        press("/");
        seen.push(document.activeElement.type);
        type("RIGHT man"); look();
        type("풀이".normalize("NFD")); look();
        type("nothing"); seen.push(texts(".empty")[0]);
        type(""); one("[data-verdict=WA]").click(); look();
        one("[data-verdict=WA]").click(); one(".only").click(); look();
        one(".cell").focus(); press("ArrowRight"); document.activeElement.click();
        seen.push(texts(".solution .case-title b")[0]);
        press("Escape");
        return [...seen, one(".solution .panel").hidden, document.activeElement.className];
    "#;
    let (both, none) = ("few: accepted; many: wrong answer", "No solution matches.");
    let expected = json!([
        "search",
        "many: accepted",
        both,
        none,
        "many: wrong answer",
        both,
        "case many",
        true,
        "name"
    ]);
    assert_page(&two_solutions(), "index.html", 1280, script, expected);
}

#[test]
fn markup_stays_text_and_fits_a_narrow_window_in_either_theme() {
    let (markup, name) = ("</script><img src=x><!--", format!("<img src=x>{}", "x".repeat(200)));
    let project = Project::new();
    project
        .write(&format!("testcases/echo/{name}.in"), markup)
        .write(&format!("testcases/echo/{name}.out"), "1");
    project.write(&format!("solutions/echo/{name}.c"), kit::cat());
    let script = r#"
        one(".cell").click();
        const background = () => getComputedStyle(document.body).backgroundColor;
        const before = background();
        one(".theme").click();
        const root = document.documentElement;
        return [all("img").length, texts("td.actual")[1], root.scrollWidth <= root.clientWidth, before !== background()];
    "#;
    assert_page(&graded(project, 1), "index.html", 375, script, json!([0, markup, true, true]));
}

#[test]
fn a_class_links_to_pages_that_show_one_student_each() {
    let project = Project::with_sum(10);
    project.write("judge.toml", r#"solutions = ["class/{author}/{problem}.*"]"#);
    project.write("class/student-01/sum.c", unlucky()).write("class/student-02 #2/notes.txt", "");
    let project = graded(project, 0);
    let script = r#"return [texts(".scores tbody td"), all("a").map((link) => link.getAttribute("href"))];"#;
    let links = ["authors/student-01/index.html", "authors/student-02%20%232/index.html"];
    assert_page(&project, "index.html", 1280, script, json!([["WA90", "90", "missing", "0"], links]));
    let expected = json!(["student-02 #2", "0 of 100 points", "Nothing that could be graded was handed in."]);
    assert_page(
        &project,
        "authors/student-02 #2/index.html",
        1280,
        r#"return texts("h1, main p");"#,
        expected,
    );
}

#[test]
fn a_large_run_is_drawn_in_part_and_any_case_can_be_reached() {
    let project = Project::with_sum(64);
    for index in 0..32 {
        project.write(&format!("solutions/sum/s{index}.c"), unlucky());
    }
    let script = r#"
        const first = [".solution", ".solution:first-child .cell", ".solution:first-child .cell.WA"].map((each) => all(each).length);
        one(".problem .more").click();
        const rows = all(".solution").length;
        type("s31.c 64");
        return [...first, rows, all(".cell").map((cell) => cell.title)];
    "#;
    assert_page(&graded(project, 1), "index.html", 1280, script, json!([30, 32, 1, 32, ["64: accepted"]]));
}
