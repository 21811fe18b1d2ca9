//! Which real paths exist, as far as a program can tell.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::RealPath;
use crate::process::Secrets;
use crate::process::platform::Launch;
use crate::process::platform::unix::linux::files::DEVICES;

/// Where only what a program may use exists for it.
#[derive(Debug, Default)]
pub struct Zone {
    project: Option<PathBuf>,
    private: HashSet<PathBuf>,
}

impl Zone {
    pub fn of(secrets: &Secrets) -> Self {
        Self {
            project: Some(secrets.project.clone().into()),
            private: secrets.private.iter().map(Into::into).collect(),
        }
    }
}

#[derive(Debug, Default)]
pub struct View {
    zone: Arc<Zone>,
    writable: Vec<PathBuf>,
    readable: HashSet<PathBuf>,
    listable: HashSet<PathBuf>,
    /// The folders on the way to what it may use.
    waypoints: HashSet<PathBuf>,
}

impl View {
    /// Without a zone, everything exists.
    pub fn new(launch: &Launch, zone: Option<&Arc<Zone>>) -> Self {
        let mut view = Self { writable: launch.writable().map(Path::to_owned).collect(), ..Self::default() };
        let Some(zone) = zone else { return view };
        let real = |path: &Path| path.real_path().ok();
        let both = [&launch.program.access, &launch.order.extra];
        let readable = both.iter().flat_map(|access| access.readable());
        view.zone = zone.clone();
        view.readable =
            readable.chain(launch.writable()).chain(DEVICES.map(Path::new)).filter_map(real).collect();
        let shared = launch.program.access.remainder.iter().map(|remainder| &remainder.folder);
        let listable = both.iter().flat_map(|access| &access.list).chain(shared);
        view.listable = listable.filter_map(|path| real(path.as_ref())).collect();
        // The command may name its files through links, which `realpath` looks at one by one.
        let named: Vec<PathBuf> = launch.program.argv.iter().map(|word| launch.folder().join(word)).collect();
        let above = view.readable.iter().chain(&named).filter_map(|path| path.parent());
        let folders = above.chain(view.listable.iter().map(PathBuf::as_path)).chain([launch.folder()]);
        view.waypoints = folders.flat_map(Path::ancestors).map(Path::to_owned).collect();
        view
    }

    pub fn shows(&self, path: &Path) -> bool {
        self.waypoints.contains(path) || self.may_read(path) || !self.is_in_zone(path)
    }

    pub fn is_private(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.zone.private.contains(folder))
    }

    pub fn may_read(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.readable.contains(folder))
    }

    /// Landlock lets a program list every folder below one that it may list.
    pub fn may_not_list(&self, folder: &Path) -> bool {
        self.is_in_zone(folder) && !self.may_read(folder) && !self.listable.contains(folder)
    }

    /// Whether it lies inside a folder that the program may write.
    pub fn owns(&self, path: &Path) -> bool {
        self.writable.iter().any(|folder| path.starts_with(folder) && path != folder)
    }

    fn is_in_zone(&self, path: &Path) -> bool {
        self.zone.project.as_ref().is_some_and(|project| path.starts_with(project)) || self.is_private(path)
    }
}
