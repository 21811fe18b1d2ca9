//! A job object: a program with all that it starts.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::process::Child;
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS,
    JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ, WaitForSingleObject,
};

use super::call::{check, owned};
use super::crash::KILLED;

const MOST_MEMBERS: usize = 1024;
/// A process with much memory takes a while to go.
const MILLIS_TO_END: u32 = 10_000;

/// Closing it ends its processes, so they do not outlive a worker that is killed.
pub struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for the list.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_MEMBERS],
}

impl Job {
    /// The system refuses only processes well past `processes`, so that a sample sees the excess.
    pub fn new(processes: usize) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.ActiveProcessLimit = (2 * processes).min(MOST_MEMBERS) as u32;
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        // SAFETY: the job is new, and the limits are of the class and size that are named.
        unsafe {
            let job = owned(CreateJobObjectW(null(), null()))?;
            let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
            check(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
            Ok(Self(job))
        }
    }

    pub fn admit(&self, process: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    /// Of every process that it has had.
    pub fn cpu(&self) -> Duration {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        self.query(JobObjectBasicAccountingInformation, &mut totals);
        Duration::from_nanos(100 * (totals.TotalUserTime + totals.TotalKernelTime) as u64)
    }

    pub fn members(&self) -> Vec<OwnedHandle> {
        let mut members = Members { assigned: 0, listed: 0, ids: [0; MOST_MEMBERS] };
        self.query(JobObjectBasicProcessIdList, &mut members);
        let rights = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        let ids = members.ids.iter().take(members.listed as usize);
        // SAFETY: each handle is new.
        ids.filter_map(|&id| unsafe { owned(OpenProcess(rights, 0, id as u32)) }.ok()).collect()
    }

    /// Returns once they are gone, and with them their hold on files.
    pub fn end_all(&self) -> io::Result<()> {
        let members = self.members();
        // SAFETY: all the handles are open.
        unsafe {
            check(TerminateJobObject(self.0.as_raw_handle(), KILLED))?;
            for member in members.into_iter().chain(self.members()) {
                WaitForSingleObject(member.as_raw_handle(), MILLIS_TO_END);
            }
        }
        Ok(())
    }

    fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: at most `size` bytes are written, and both answers are plain numbers.
        unsafe { QueryInformationJobObject(job, class, std::ptr::from_mut(answer).cast(), size, null_mut()) };
    }
}
