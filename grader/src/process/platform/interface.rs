//! What the grader needs of a system, beyond what the standard library gives everywhere.

use std::fs::{File, Metadata};
use std::io::{self, PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Starter;
use crate::process::End;
use crate::process::cores::Cores;
use crate::process::message::Setup;

/// Something to hand to a program, or to wait on.
pub enum Stream<'a, Channel> {
    File(&'a File),
    Reader(&'a PipeReader),
    Writer(&'a PipeWriter),
    Channel(&'a Channel),
}

/// A file's size, and moments in seconds and nanoseconds.
pub struct Times {
    pub size: u64,
    pub modified: (i64, i64),
    /// When anything about it last changed. Copying and unpacking do not set it back.
    pub changed: (i64, i64),
}

/// `Os` is the implementation for the system that the grader was compiled for.
pub trait Platform {
    /// One end of the connection between the grader and a worker.
    type Channel;

    /// A file that is always empty.
    const NULL_DEVICE: &str;
    /// A locale that is always installed, and uses UTF-8.
    const UTF8_LOCALE: &str;
    /// What any program needs to read in order to start.
    const READ_BY_PROGRAMS: &[&str];
    /// What compilers and interpreters look at, and a compiled program does not.
    const READ_BY_TOOLS: &[&str];
    /// Typed into a terminal, it ends a read: with what the line holds so far, or else as end of file.
    const END_OF_INPUT: u8;
    const END_OF_INPUT_KEYS: &str;
    /// The number that reports and exit codes give to Ctrl-C.
    const INTERRUPT: i32;
    /// Files and folders that change whenever the system's package manager installs something.
    const PACKAGE_RECORDS: &[&str];
    /// Where compilers also look for `include` and `lib`, and where software is installed by hand.
    const LOCAL_PREFIX: Option<&str>;
    /// How it differs from a judge's Linux on x86-64, in the words of a language's `on` tables.
    const DIFFERENCES: &[&str];
    /// Empty where programs have none.
    const PROGRAM_EXTENSION: &str;
    /// Whether programs write CRLF where their source says `\n`.
    const PRINTS_CRLF: bool;
    /// With one come `#!` scripts, and perhaps Slurm. Without one, users type into PowerShell.
    const HAS_UNIX_SHELL: bool;
    /// For where nothing is confined: what holds the limits, why there is no more, and what to do about it.
    const LIMITS_ALONE: &str;
    const WHY_UNCONFINED: &str;
    const WAY_TO_LINUX: &str;

    fn host_name() -> String;
    /// Does the main thread's work, with a stack of the size that Linux gives it.
    fn with_room_for_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T;
    /// Where the system's own commands are.
    fn command_folders() -> Vec<PathBuf>;
    /// What a tool may be called here, the likeliest first.
    fn names_of(tool: &str) -> Vec<&str>;
    /// For a program that may only stand in for a tool: the arguments that make it print the real one's path.
    fn question_for(program: &Path) -> Option<&'static [&'static str]>;
    /// Whether a path is among the system's programs, libraries and headers.
    fn is_system_path(path: &Path) -> bool;
    /// Whether it is one that only a package manager or an installer changes.
    fn is_packaged(path: &Path) -> bool;
    /// Where the system keeps a tool's settings.
    fn settings_of(tool: &str) -> Option<PathBuf>;

    /// A path as a program printed it.
    fn path_from_bytes(bytes: &[u8]) -> PathBuf;
    /// What a compiler printed.
    fn text_from_tool(bytes: &[u8]) -> String;
    /// Why no file can have this name.
    fn fault_of_name(name: &str) -> Option<&'static str>;

    fn times(path: &Path) -> io::Result<Times>;
    /// Marks a file or a folder as written now.
    fn touch(path: &Path) -> io::Result<()>;
    /// Replaces whatever file is at `to`.
    fn rename(from: &Path, to: &Path) -> io::Result<()>;
    fn is_executable(file: &Metadata) -> bool;
    fn make_executable(path: &Path) -> io::Result<()>;
    /// The same for what a compiler has just written, which may also need a larger stack.
    fn make_runnable(binary: &Path) -> io::Result<()>;
    /// Makes a folder, with any missing above it, that only its owner can enter.
    fn create_private_folder(path: &Path) -> io::Result<()>;
    /// The same, but it fails if the folder is there.
    fn create_new_private_folder(path: &Path) -> io::Result<()>;
    /// Lets the owner empty a folder whose permissions a program took away.
    fn regain_access(folder: &Path) -> io::Result<()>;
    /// The bytes that can still be written to a folder's disk, where that is known.
    fn room_in(folder: &Path) -> Option<u64>;
    /// Makes `link` lead to a file or a folder, or else hold a copy of it.
    fn link(original: &Path, link: &Path) -> io::Result<()>;
    /// Opens for reading. A pipe does not make it wait for a writer.
    fn open_without_waiting(path: &Path) -> io::Result<File>;
    /// The same, and it fails on a link.
    fn open_without_following(path: &Path) -> io::Result<File>;
    fn create_named_pipe(path: &Path) -> io::Result<()>;
    /// Gives end of file to a program that waits for a writer to open this named pipe.
    fn release_reader(pipe: &Path);
    /// A regular file with no name, so that a program can map it, size it or open it again.
    fn in_memory(bytes: &[u8]) -> io::Result<File>;
    fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
    fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()>;
    fn is_link_loop(error: &io::Error) -> bool;
    /// Whether locking failed because the file system has no locks.
    fn lacks_locks(error: &io::Error) -> bool;

    /// This process's standard input, output and error.
    fn standard_streams() -> io::Result<[File; 3]>;
    /// A new terminal with no echo: the end that types into it, and the end that a program reads.
    /// None where the system has no such thing.
    fn open_terminal() -> io::Result<Option<(File, File)>>;
    /// Whether the terminal's font is likely to have ticks and crosses.
    fn has_symbols() -> bool;
    /// Keeps the terminal's Ctrl-C from reaching a command.
    fn shield_from_interrupts(command: &mut Command) -> &mut Command;
    /// Where an exit code alone does not tell a crash from an exit, the end of standard error may.
    fn in_light_of(end: End, stderr: &[u8]) -> End;
    /// How a program ended, to follow its name: `exited with code 3`.
    fn in_words(end: End) -> String;
    /// Whether a start failed because the file is no program for this machine, or lacks its interpreter.
    fn is_no_program(error: &io::Error) -> bool;
    /// Makes a request to stop store its number in `flag`, in place of ending this process.
    fn catch_interrupts(flag: &Arc<AtomicUsize>) -> io::Result<()>;
    /// The cores that this thread may use; none where threads cannot be tied to them.
    fn cores() -> Cores;
    /// Ties the calling thread to these cores.
    fn occupy(cores: &Cores);

    /// Starts this program again, with one argument.
    fn start_worker(argument: &str) -> io::Result<(Child, Self::Channel)>;
    /// In that process: leaves the terminal behind, and returns the other end of the channel.
    fn become_worker() -> io::Result<Self::Channel>;
    /// In that process: puts in force as much of the setup as the system allows.
    fn confine(setup: &Setup) -> io::Result<Box<dyn Starter<Self::Channel>>>;
    /// Ends what a dead worker left running. The worker must not have been waited for.
    fn end_orphans_of(worker: &Child);
    fn send(
        channel: &Self::Channel,
        message: &impl Serialize,
        streams: &[Stream<Self::Channel>],
    ) -> io::Result<()>;
    fn receive<T: DeserializeOwned>(channel: &Self::Channel) -> io::Result<(T, Vec<File>)>;
    /// Readies this end of a pipe for the next two, which fail with `WouldBlock` where they would wait.
    fn never_wait_on(pipe: Stream<Self::Channel>) -> io::Result<()>;
    fn read_now(pipe: &PipeReader, buffer: &mut [u8]) -> io::Result<usize>;
    fn write_now(pipe: &PipeWriter, bytes: &[u8]) -> io::Result<usize>;
    /// Which of these can be read, or written if they are writers, after waiting for at most `timeout`.
    fn ready<const N: usize>(
        watched: [Option<Stream<Self::Channel>>; N],
        timeout: Duration,
    ) -> io::Result<[bool; N]>;
}
