//! A folder or an archive for each student, such as the clones `SLUG-submissions/SLUG-USERNAME/`.

use super::handin::{Handin, Names, take};
use crate::class::download::Download;
use crate::class::error::Result;
use crate::class::unpack::archive_stem;
use crate::model::RealPath;

pub fn read(download: &mut Download, names: &mut Names) -> Result<Vec<Handin>> {
    let mut around =
        download.path.real_path().ok().and_then(|path| Some(path.file_stem()?.to_str()?.to_owned()));
    // A lone folder is one student's, unless it was packed to hold the others.
    let top = names.keys().next().and_then(|name| name.split_once('/')).map(|(top, _)| format!("{top}/"));
    if let Some(top) = top.filter(|top| names.keys().all(|name| name.starts_with(top))) {
        let holds_only_folders =
            names.keys().all(|name| name[top.len()..].contains('/') || name[top.len()..].starts_with('.'));
        if top.to_lowercase().ends_with("submissions/") || download.path.is_file() && holds_only_folders {
            *names = names.iter().map(|(name, item)| (name[top.len()..].to_owned(), *item)).collect();
            around = Some(top.trim_end_matches('/').to_owned());
        }
    }
    let slug = around
        .as_deref()
        .and_then(|around| around.strip_suffix("submissions"))
        .filter(|slug| slug.ends_with('-'));
    Ok(take(names, |path, item| {
        let (folder, own) = path.split_once('/').or_else(|| Some((archive_stem(path)?, path)))?;
        let mut handin = Handin::of(folder, "");
        handin.identity.login = slug
            .and_then(|slug| folder.strip_prefix(slug))
            .filter(|login| !login.is_empty())
            .map(String::from);
        (!folder.is_empty() && !folder.starts_with('.') && folder != "__MACOSX")
            .then(|| handin.with_file(own, item))
    }))
}
