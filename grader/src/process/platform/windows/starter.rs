//! Starting a program in a job of its own, and following it.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, RtlNtStatusToDosError, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::{
    CREATE_SUSPENDED, ResumeThread, THREAD_GET_CONTEXT, THREAD_QUERY_INFORMATION, THREAD_SUSPEND_RESUME,
    WaitForSingleObject,
};

use super::call::{check, owned};
use super::channel::Channel;
use super::job::Job;
use super::meter::{Pace, cpu_of, working_set};
use super::{crash, names, pipes, stack, tools};
use crate::process::Confinement;
use crate::process::platform::{Launch, Reaped, Running, Sample, Starter};

/// Without these, programs fail in odd ways, and Rust does not find its linker.
const SYSTEM_VARIABLES: &str = "SystemRoot SystemDrive windir ComSpec PATHEXT ProgramFiles ProgramFiles(x86) \
                                ProgramData APPDATA LOCALAPPDATA NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE";

pub struct Jobs;

struct Run {
    job: Job,
    process: Child,
    first_thread: OwnedHandle,
    pace: Pace,
    asked_if_idle_at: Option<Instant>,
}

impl Starter<Channel> for Jobs {
    fn confinement(&self) -> Confinement {
        Confinement { portable: true, ..Confinement::default() }
    }

    fn start(&mut self, launch: Launch) -> io::Result<Box<dyn Running<Channel>>> {
        let job = Job::new(launch.order.bounds.processes)?;
        let mut process = command(launch)?.creation_flags(CREATE_SUSPENDED).spawn()?;
        match job.admit(&process).and_then(|()| resume(&process)) {
            Ok(first_thread) => {
                Ok(Box::new(Run { job, process, first_thread, pace: Pace::new(), asked_if_idle_at: None }))
            }
            Err(error) => {
                let _ = process.kill();
                Err(io::Error::other(format!("it cannot be put in a job: {error}")))
            }
        }
    }
}

fn command(launch: Launch) -> io::Result<Command> {
    let (folder, mut argv) = (launch.folder(), launch.argv());
    let program = folder.join(argv.next().ok_or(io::ErrorKind::InvalidInput)?);
    let is_narrow = !tools::takes_unicode(&program);
    let spelt = |path: &Path| if is_narrow { names::in_code_page(folder, path) } else { path.to_owned() };
    let mut command = Command::new(spelt(&program));
    command.args(argv.map(|word| spelt(word.as_ref()))).current_dir(spelt(folder)).env_clear();
    command.envs(SYSTEM_VARIABLES.split(' ').filter_map(|name| Some((name, std::env::var_os(name)?))));
    command.envs(["TEMP", "TMP", "USERPROFILE"].map(|name| (name, spelt(launch.scratch))));
    command.envs(launch.env().map(|(name, value)| (name, spelt(value.as_ref()))));
    let [stdin, stdout, stderr] = launch.streams;
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    Ok(command)
}

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    /// The documented way, a snapshot, would list every thread of the machine for each run.
    fn NtGetNextThread(
        process: HANDLE,
        after: HANDLE,
        rights: u32,
        attributes: u32,
        flags: u32,
        next: *mut HANDLE,
    ) -> NTSTATUS;
}

/// Returns its one thread, which the standard library does not hand out.
fn resume(process: &Child) -> io::Result<OwnedHandle> {
    let (rights, mut first) =
        (THREAD_SUSPEND_RESUME | THREAD_QUERY_INFORMATION | THREAD_GET_CONTEXT, null_mut());
    // SAFETY: the process's handle is open, and that of the thread is new.
    unsafe {
        let status = NtGetNextThread(process.as_raw_handle(), null_mut(), rights, 0, 0, &mut first);
        if status != 0 {
            return Err(io::Error::from_raw_os_error(RtlNtStatusToDosError(status) as i32));
        }
        let thread = owned(first)?;
        check((ResumeThread(thread.as_raw_handle()) != u32::MAX).into()).map(|()| thread)
    }
}

impl Run {
    /// Wine keeps no account of a job, but does of a thread.
    fn cpu(&self) -> Duration {
        self.job.cpu().max(cpu_of(self.first_thread.as_handle()))
    }
}

impl Running<Channel> for Run {
    fn wait(&mut self, channel: &Channel, timeout: Duration) -> io::Result<(bool, bool)> {
        let millis = timeout.as_micros().div_ceil(1000) as u32;
        // SAFETY: the handle is open.
        let has_ended = unsafe { WaitForSingleObject(self.process.as_raw_handle(), millis) } == WAIT_OBJECT_0;
        Ok((has_ended, pipes::is_readable(channel.incoming.as_handle())))
    }

    fn sample(&mut self) -> Sample {
        let sets: Vec<_> = self.job.members().iter().map(|member| working_set(member.as_handle())).collect();
        let together = sets.iter().map(|(now, _)| now).sum();
        let memory = sets.iter().map(|(_, peak)| *peak).fold(together, u64::max);
        let cpu = self.cpu();
        self.pace.note(cpu);
        // One that is still being created has no memory, and ending it then can crash Wine.
        let processes = sets.iter().filter(|(_, peak)| *peak > 0).count();
        Sample { cpu, memory, processes, ..Sample::default() }
    }

    fn starved(&mut self) -> Duration {
        self.pace.starved
    }

    fn stack_bytes(&mut self) -> Option<u64> {
        stack::depth(self.process.as_handle(), self.first_thread.as_handle())
    }

    fn is_idle(&mut self) -> bool {
        // Only a span from after the question counts.
        let is_idle = self.pace.still_since >= Some(*self.asked_if_idle_at.get_or_insert_with(Instant::now));
        self.asked_if_idle_at.take_if(|_| is_idle).is_some()
    }

    fn finish(&mut self) -> io::Result<Reaped> {
        self.job.end_all()?;
        let end = crash::by_exit_code(self.process.wait()?.code().unwrap_or(-1) as u32);
        let (_, peak_memory) = working_set(self.process.as_handle());
        Ok(Reaped { pid: self.process.id() as i32, end, cpu: self.cpu(), peak_memory })
    }
}
