//! What a compiler warned of in a build that succeeded.

use super::context::Context;
use super::diagnosis::without_folder;

const MAX_WARNINGS: usize = 20;
const MAX_CHARS: usize = 300;
/// Contest code earns these by the dozen, and they must not push a missing `return` out of sight.
const HARMLESS: [&str; 4] = ["-Wunused", "-Wsign-compare", "warning: unused ", "is never used"];

/// One line for each, which names its place.
pub fn in_output(context: &Context, said: &str) -> Vec<String> {
    let said = without_folder(said, context.root());
    let lines: Vec<&str> = said.lines().collect();
    let each = lines.iter().enumerate().filter_map(|(index, line)| {
        // A quoted line of the source starts with its number or a margin.
        let is_warning = !line.starts_with(' ') && (line.contains("warning: ") || line.contains("Warning: "));
        // rustc names the place on the next line, and ends with a count that has none.
        let place = lines.get(index + 1).and_then(|next| next.trim_start().strip_prefix("--> "));
        match place {
            Some(place) if is_warning => Some(format!("{place}: {line}")),
            _ => (is_warning && !line.starts_with("warning: ")).then(|| line.to_string()),
        }
    });
    let mut warnings: Vec<String> = each.map(|line| format!("{line:.MAX_CHARS$}")).collect();
    warnings.dedup();
    warnings.sort_by_key(|warning| HARMLESS.iter().any(|sign| warning.contains(sign)));
    warnings.truncate(MAX_WARNINGS);
    warnings
}
