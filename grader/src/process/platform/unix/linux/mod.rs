//! Linux: exact measurement, and confinement that needs neither root nor cgroups.
//!
//! Landlock decides which files a program can open, and seccomp closes what Landlock leaves open:
//! sockets, file modes, other processes. These two protect by themselves. Namespaces are added
//! where the system allows them, and hide what the others only forbid.

mod affinity;
mod bpf;
mod files;
mod footprint;
mod mediator;
mod namespaces;
mod procfs;
mod seccomp;
mod shared_memory;
mod spawn;
mod tracer;
mod tree;

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;

use rustix::process::{PidfdFlags, getpid, pidfd_open, set_child_subreaper};
use rustix::thread::{CapabilitySet, CapabilitySets};

pub use self::affinity::{cores, occupy};
use self::mediator::{Duties, Mediator, Run, View, Zone};
pub use self::procfs::kill_session;
use self::shared_memory::{SharedMemory, USUAL_PLACE};
use self::tracer::Tracer;
use crate::process::Confinement;
use crate::process::message::Setup;
use crate::process::platform::{Launch, Running, Starter};

pub struct Linux {
    confinement: Confinement,
    mediator: Option<Mediator>,
    /// Only where the mediator answers look-ups.
    zone: Option<Arc<Zone>>,
    shared_memory: Option<SharedMemory>,
    /// Lets the worker, and nothing that it starts, call `setpgid`.
    password: i32,
    /// Those of the last program, for its next run.
    rules: Option<Arc<Rules>>,
    rulesets: files::Rulesets,
    spawner: spawn::Spawner,
    footprint: footprint::Footprint,
}

/// The files that a run may use, and may know of.
struct Rules {
    landlock: Vec<OwnedFd>,
    view: Arc<View>,
}

pub fn is_usable() -> bool {
    pidfd_open(getpid(), PidfdFlags::empty()).is_ok() && procfs::stat(getpid().as_raw_pid()).is_some()
}

impl Linux {
    pub fn enter(setup: &Setup) -> io::Result<Self> {
        let _ = rustix::thread::set_name(c"grader-worker");
        let is_root = rustix::process::geteuid().is_root();
        if setup.namespaces {
            namespaces::enter(is_root)?;
        }
        set_child_subreaper(Some(getpid()))?;
        let mut linux = Self {
            confinement: Confinement { namespaces: setup.namespaces, ..Confinement::default() },
            mediator: None,
            zone: None,
            shared_memory: None,
            password: std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) as i32 | i32::MIN,
            rules: None,
            rulesets: files::Rulesets::default(),
            spawner: spawn::Spawner::new(affinity::set_of(&setup.cores)),
            footprint: footprint::Footprint::new(),
        };
        if setup.confine {
            linux.confine(setup, is_root)?;
        }
        Ok(linux)
    }

    fn confine(&mut self, setup: &Setup, is_root: bool) -> io::Result<()> {
        let secrets = &setup.secrets;
        let shared_memory = SharedMemory::create(setup.home.as_ref())?;
        let is_all_hidden = setup.namespaces && namespaces::hide(&secrets.hidden) && !secrets.has_loose_files;
        let is_mounted = setup.namespaces && namespaces::substitute(shared_memory.folder(), USUAL_PLACE);
        self.shared_memory = Some(shared_memory);

        rustix::thread::set_no_new_privs(true)?;
        let landlock = files::landlock_version().min(setup.landlock);
        drop_capabilities(is_root && landlock > 0)?;

        // Without Landlock, a program can do all this by itself, and read any file besides.
        let minds_files = landlock > 0 && procfs::may_inspect_children();
        let must_hide = secrets.are_vital && !is_all_hidden;
        let wanted = Duties {
            own_files: minds_files,
            moves: minds_files && landlock < files::LANDLOCK_WITH_MOVES,
            shared_memory: minds_files && !is_mounted,
            signals: !setup.namespaces && landlock < Confinement::LANDLOCK_WITH_SIGNALS,
            lookups: minds_files && must_hide,
        };
        self.mediator = if setup.seccomp { Mediator::start(wanted, &setup.cores).ok() } else { None };
        let duties = self.mediator.as_ref().map(|mediator| mediator.duties).unwrap_or_default();
        self.zone = duties.lookups.then(|| Arc::new(Zone::of(secrets)));
        self.confinement = Confinement {
            landlock,
            seccomp: setup.seccomp && seccomp::rules(landlock, self.password, duties).install(0).is_ok(),
            mediator: self.mediator.is_some(),
            shows_secrets: must_hide && !duties.lookups,
            ..self.confinement
        };
        Ok(())
    }

    fn rules_for(&mut self, launch: &Launch) -> io::Result<Arc<Rules>> {
        let order = launch.order;
        let mut extra =
            order.extra.readable().chain(order.extra.list.iter().chain(&order.extra.write).map(Path::new));
        let is_usual = extra.next().is_none() && !order.stdin_is_file && order.folder.is_none();
        if order.program.is_some() {
            self.rules = None;
        }
        if is_usual && let Some(rules) = &self.rules {
            return Ok(rules.clone());
        }
        let version = self.confinement.landlock;
        let shared_memory = self.shared_memory.as_ref().map(SharedMemory::folder);
        let rules = Arc::new(Rules {
            landlock: self.rulesets.layers(version, launch, shared_memory)?,
            view: Arc::new(View::new(launch, self.zone.as_ref())),
        });
        if is_usual {
            self.rules = Some(rules.clone());
        }
        Ok(rules)
    }
}

/// Root keeps the one capability that lets it read a checkout which belongs to another user, as in
/// a container. Landlock limits that as it limits everyone.
fn drop_capabilities(keep_file_access: bool) -> io::Result<()> {
    let wanted = if keep_file_access { CapabilitySet::DAC_OVERRIDE } else { CapabilitySet::empty() };
    let kept = rustix::thread::capabilities(None)?.permitted & wanted;
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}

impl Starter<UnixStream> for Linux {
    fn confinement(&self) -> Confinement {
        self.confinement
    }

    fn start(&mut self, launch: Launch) -> io::Result<Box<dyn Running<UnixStream>>> {
        let rules = self.rules_for(&launch)?;
        let tracer = Arc::new(Tracer::default());
        let hook = self.mediator.as_ref().and_then(|mediator| {
            mediator.begin(Run {
                view: rules.view.clone(),
                scratch: launch.scratch.to_owned(),
                shared_memory: self.shared_memory.clone(),
                tracer: tracer.clone(),
            })
        });
        let helper =
            self.mediator.as_ref().filter(|mediator| mediator.duties.lookups).and_then(Mediator::thread);
        if launch.order.program.is_some() {
            self.footprint.shrink();
        }
        let (pid, pidfd) = self.spawner.spawn(&launch, &rules.landlock, self.password, hook)?;
        Ok(Box::new(tree::Tree::new(
            pid,
            pidfd,
            launch.order.bounds.memory,
            tracer,
            self.shared_memory.clone(),
            helper,
        )))
    }
}
