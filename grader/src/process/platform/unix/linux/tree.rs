//! Measuring and ending everything that a program started. The worker is a subreaper, so all of
//! it stays below the worker, however it detaches itself.

use std::collections::HashMap;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::procfs::{self, Stat};
use super::shared_memory::SharedMemory;
use super::tracer::Tracer;
use crate::process::platform::unix::crash::by_signal;
use crate::process::platform::unix::resources::{kill_group, reap};
use crate::process::platform::unix::streams::readable;
use crate::process::platform::{Reaped, Running, Sample};

/// Walking page tables and open files takes milliseconds, so it is done less often.
const THOROUGH_INTERVAL: Duration = Duration::from_millis(50);

pub struct Tree {
    pidfd: OwnedFd,
    memory_bound: u64,
    tracer: Arc<Tracer>,
    shared_memory: Option<SharedMemory>,
    /// A thread that the program often waits for, and how long that had waited for a core before.
    helper: Option<(i32, Duration)>,
    /// What has been waited for so far, and how the program itself ended.
    total: Reaped,
    /// The last reading of each process, for where abandoned children cannot be traced.
    cpu_by_process: HashMap<i32, Duration>,
    /// The longest wait for a core of a thread of each process.
    delay_by_process: HashMap<i32, Duration>,
    thorough_at: Instant,
    was_idle_at: Option<Duration>,
}

impl Tree {
    pub fn new(
        pid: i32,
        pidfd: OwnedFd,
        memory_bound: u64,
        tracer: Arc<Tracer>,
        shared_memory: Option<SharedMemory>,
        helper: Option<i32>,
    ) -> Self {
        Self {
            pidfd,
            memory_bound,
            tracer,
            shared_memory,
            helper: helper.map(|thread| (thread, own_delay(thread))),
            total: Reaped { pid, end: by_signal(libc::SIGKILL), cpu: Duration::ZERO, peak_memory: 0 },
            cpu_by_process: HashMap::new(),
            delay_by_process: HashMap::new(),
            thorough_at: Instant::now(),
            was_idle_at: None,
        }
    }

    fn add(&mut self, reaped: &Reaped) {
        self.total.cpu += reaped.cpu;
        self.total.peak_memory = self.total.peak_memory.max(reaped.peak_memory);
        if reaped.pid == self.total.pid {
            self.total.end = reaped.end;
        }
    }

    fn note_delays(&mut self, processes: &[Stat]) {
        for process in processes {
            let longest = procfs::threads(process)
                .into_iter()
                .filter_map(|thread| procfs::run_delay(process.pid, thread))
                .max();
            let known = self.delay_by_process.entry(process.pid).or_default();
            *known = longest.unwrap_or_default().max(*known);
        }
    }
}

fn own_delay(thread: i32) -> Duration {
    procfs::run_delay(rustix::process::getpid().as_raw_pid(), thread).unwrap_or_default()
}

/// A process whose first thread has ended shows no memory; another of its threads does.
fn with_memory(process: &Stat) -> Stat {
    let threads = (process.state == b'Z').then(|| procfs::threads(process)).into_iter().flatten();
    threads.filter_map(procfs::stat).find(|thread| thread.resident_bytes > 0).unwrap_or(*process)
}

/// Summed resident sizes count shared pages twice.
fn joint_memory(processes: &[Stat]) -> u64 {
    let size = |process: &Stat| (process.virtual_bytes, process.resident_bytes);
    // Between vfork and exec, a child is its parent's memory under another id.
    let is_borrowing = |child: &&Stat| {
        processes
            .iter()
            .any(|parent| parent.pid == child.parent && parent.state == b'D' && size(parent) == size(child))
    };
    let owners = processes.iter().filter(|process| !is_borrowing(process));
    let shares: Vec<_> = owners.map(|process| (process, procfs::proportional_bytes(process.pid))).collect();
    // The share of a process that ended meanwhile has passed to those that were read after it.
    let still_holds = |process: &Stat| {
        procfs::stat(process.pid).is_some_and(|now| now.resident_bytes >= process.resident_bytes / 2)
    };
    let held = shares.into_iter().filter(|(process, _)| still_holds(process));
    held.map(|(process, share)| share.unwrap_or(process.resident_bytes)).sum()
}

impl Running<UnixStream> for Tree {
    fn wait(&mut self, channel: &UnixStream, timeout: Duration) -> io::Result<(bool, bool)> {
        readable([self.pidfd.as_fd(), channel.as_fd()], timeout).map(Into::into)
    }

    fn stack_bytes(&mut self) -> Option<u64> {
        procfs::stack_bytes(self.total.pid)
    }

    fn sample(&mut self) -> Sample {
        // This comes first, so that a process which ends meanwhile does not count twice.
        let mut traced_cpu = self.tracer.ended_cpu();
        let mut processes = procfs::descendants();
        processes.retain(|process| {
            let is_orphan = process.state == b'Z' && process.pid != self.total.pid;
            let reaped = is_orphan.then(|| reap(process.pid, libc::WNOHANG).ok().flatten()).flatten();
            reaped.inspect(|reaped| self.add(reaped)).is_none()
        });
        let mut sample = Sample { cpu: self.total.cpu, processes: processes.len(), ..Sample::default() };
        for process in &mut processes {
            if let Some(own) = procfs::own_cpu(process.pid) {
                self.cpu_by_process.insert(process.pid, own);
                sample.cpu += own + process.children_cpu;
                if process.state != b'Z' {
                    traced_cpu += own;
                }
            }
            sample.threads += process.threads;
            *process = with_memory(process);
            sample.memory = sample.memory.max(process.resident_bytes);
        }
        sample.cpu = sample.cpu.max(traced_cpu).max(self.cpu_by_process.values().sum());
        if self.thorough_at.elapsed() >= THOROUGH_INTERVAL {
            if processes.len() > 1 {
                // Where one process has nearly all of it, as in a build, the rest can decide nothing.
                let at_most: u64 = processes.iter().map(|process| process.resident_bytes).sum();
                if at_most > self.memory_bound.min(sample.memory + sample.memory / 8) {
                    sample.memory = sample.memory.max(joint_memory(&processes));
                }
                self.note_delays(&processes);
            }
            let files: HashMap<u64, u64> =
                processes.iter().flat_map(|process| procfs::unnamed_files(process.pid)).collect();
            let shared = self.shared_memory.as_ref().map_or(0, SharedMemory::bytes);
            sample.other_files = shared.saturating_add(files.values().sum());
            self.thorough_at = Instant::now();
        }
        sample
    }

    fn starved(&mut self) -> Duration {
        self.note_delays(&procfs::descendants());
        let indirect =
            self.helper.map_or(Duration::ZERO, |(thread, before)| own_delay(thread).saturating_sub(before));
        self.delay_by_process.values().sum::<Duration>() + indirect
    }

    fn is_idle(&mut self) -> bool {
        let mut threads = procfs::descendants()
            .into_iter()
            .flat_map(|process| procfs::threads(&process))
            .filter_map(procfs::stat);
        let now = threads
            .all(|thread| matches!(thread.state, b'S' | b'Z'))
            .then(|| self.cpu_by_process.values().sum());
        // Twice in a row, as work can pass from one thread to another between two readings.
        let before = std::mem::replace(&mut self.was_idle_at, now);
        now.zip(before).is_some_and(|(now, before)| now.saturating_sub(before) < Duration::from_micros(500))
    }

    fn finish(&mut self) -> io::Result<Reaped> {
        kill_group(self.total.pid);
        self.tracer.finish();
        loop {
            match reap(-1, libc::WNOHANG | libc::__WALL) {
                Ok(Some(reaped)) => self.add(&reaped),
                Ok(None) => {
                    // Without seccomp, a process can leave the group.
                    procfs::descendants().iter().for_each(|process| procfs::kill(process.pid));
                    std::thread::sleep(Duration::from_micros(200));
                }
                Err(_) => break,
            }
        }
        self.shared_memory.iter().try_for_each(SharedMemory::clear)?;
        Ok(Reaped { cpu: self.total.cpu.max(self.tracer.ended_cpu()), ..self.total })
    }
}
