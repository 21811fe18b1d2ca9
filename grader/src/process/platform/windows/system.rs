//! The interface, for Windows.

use std::fs::{self, File, Metadata};
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::fs::FileExt;
use std::os::windows::io::AsHandle;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use bstr::ByteSlice;
use serde::Serialize;
use serde::de::DeserializeOwned;
use windows_sys::Win32::Foundation::{
    ERROR_BAD_EXE_FORMAT, ERROR_CANT_RESOLVE_FILENAME, ERROR_EXE_MACHINE_TYPE_MISMATCH, ERROR_FILE_NOT_FOUND,
    ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED,
};

use super::channel::Channel;
use super::{crash, files, names, pipes, stack, starter, tools, workers};
use crate::process::cores::Cores;
use crate::process::message::Setup;
use crate::process::platform::{Starter, Stream, Times};
use crate::process::{End, Platform};

/// What Linux gives a first thread, where Windows gives 1 MiB.
const OWN_STACK_BYTES: usize = 8 << 20;

pub struct Windows;

impl Platform for Windows {
    type Channel = Channel;

    const NULL_DEVICE: &str = "NUL";
    const UTF8_LOCALE: &str = "C.UTF-8";
    const READ_BY_PROGRAMS: &[&str] = &[];
    const READ_BY_TOOLS: &[&str] = &[];
    const END_OF_INPUT: u8 = 26;
    const END_OF_INPUT_KEYS: &str = "Ctrl-Z and Enter";
    const INTERRUPT: i32 = workers::INTERRUPT;
    const PACKAGE_RECORDS: &[&str] = &[];
    const LOCAL_PREFIX: Option<&str> = None;
    const DIFFERENCES: &[&str] = &["windows"];
    const PROGRAM_EXTENSION: &str = "exe";
    const PRINTS_CRLF: bool = true;
    const HAS_UNIX_SHELL: bool = false;
    const LIMITS_ALONE: &str = "job objects";
    const WHY_UNCONFINED: &str = "Windows gets limits only";
    const WAY_TO_LINUX: &str = "Grade in WSL 2, which is Linux (`wsl --install`)";

    fn host_name() -> String {
        std::env::var("COMPUTERNAME").unwrap_or_default()
    }

    fn with_room_for_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(OWN_STACK_BYTES).spawn_scoped(scope, work);
            thread.expect("a new process can start a thread").join()
        })
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn command_folders() -> Vec<PathBuf> {
        vec![tools::system_root().join("System32"), tools::system_root()]
    }

    fn names_of(tool: &str) -> Vec<&str> {
        tools::names_of(tool)
    }

    fn question_for(program: &Path) -> Option<&'static [&'static str]> {
        tools::question_for(program)
    }

    fn is_system_path(path: &Path) -> bool {
        path.starts_with(tools::system_root())
    }

    fn is_packaged(path: &Path) -> bool {
        tools::is_compilers_header(path)
    }

    fn settings_of(_tool: &str) -> Option<PathBuf> {
        None
    }

    fn path_from_bytes(bytes: &[u8]) -> PathBuf {
        names::decode(bytes).into()
    }

    fn text_from_tool(bytes: &[u8]) -> String {
        bytes.lines_with_terminator().map(|line| names::decode(line).to_string_lossy().into_owned()).collect()
    }

    fn fault_of_name(name: &str) -> Option<&'static str> {
        names::fault_of(name)
    }

    fn times(path: &Path) -> io::Result<Times> {
        files::times(path)
    }

    fn touch(path: &Path) -> io::Result<()> {
        files::touch(path)
    }

    fn rename(from: &Path, to: &Path) -> io::Result<()> {
        files::rename(from, to)
    }

    fn is_executable(_file: &Metadata) -> bool {
        true
    }

    fn make_executable(_path: &Path) -> io::Result<()> {
        Ok(())
    }

    fn make_runnable(binary: &Path) -> io::Result<()> {
        stack::enlarge(binary)
    }

    // A new folder takes the rights of the one above it, and those in a profile are the user's alone.
    fn create_private_folder(path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn create_new_private_folder(path: &Path) -> io::Result<()> {
        fs::create_dir(path)
    }

    fn regain_access(_folder: &Path) -> io::Result<()> {
        Ok(())
    }

    fn room_in(folder: &Path) -> Option<u64> {
        files::room_in(folder)
    }

    fn link(original: &Path, link: &Path) -> io::Result<()> {
        files::copy_all(&link.with_file_name("").join(original), link)
    }

    fn open_without_waiting(path: &Path) -> io::Result<File> {
        File::open(path)
    }

    fn open_without_following(path: &Path) -> io::Result<File> {
        files::open_without_following(path)
    }

    fn create_named_pipe(_path: &Path) -> io::Result<()> {
        Err(io::Error::other("a communication task needs the named pipes of Unix; grade it in WSL"))
    }

    fn release_reader(_pipe: &Path) {}

    fn in_memory(bytes: &[u8]) -> io::Result<File> {
        files::in_memory(bytes)
    }

    fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.seek_read(buffer, offset)
    }

    fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        files::read_exact_at(file, buffer, offset)
    }

    fn is_link_loop(error: &io::Error) -> bool {
        is_among(error, &[ERROR_CANT_RESOLVE_FILENAME])
    }

    fn lacks_locks(error: &io::Error) -> bool {
        is_among(error, &[ERROR_NOT_SUPPORTED, ERROR_INVALID_FUNCTION])
    }

    fn standard_streams() -> io::Result<[File; 3]> {
        let copy = |stream: &dyn AsHandle| stream.as_handle().try_clone_to_owned().map(File::from);
        Ok([copy(&io::stdin())?, copy(&io::stdout())?, copy(&io::stderr())?])
    }

    fn open_terminal() -> io::Result<Option<(File, File)>> {
        Ok(None)
    }

    // Windows Terminal and editors' terminals set one of these. The old console's font has no ticks.
    fn has_symbols() -> bool {
        ["WT_SESSION", "TERM_PROGRAM", "TERMINAL_EMULATOR", "CI"]
            .iter()
            .any(|name| std::env::var_os(name).is_some())
    }

    fn shield_from_interrupts(command: &mut Command) -> &mut Command {
        workers::shield(command)
    }

    fn in_light_of(end: End, stderr: &[u8]) -> End {
        crash::in_light_of(end, stderr)
    }

    fn in_words(end: End) -> String {
        crash::in_words(end)
    }

    fn is_no_program(error: &io::Error) -> bool {
        is_among(error, &[ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH, ERROR_FILE_NOT_FOUND])
    }

    fn catch_interrupts(flag: &Arc<AtomicUsize>) -> io::Result<()> {
        workers::catch_interrupts(flag)
    }

    fn cores() -> Cores {
        Cores::default()
    }

    fn occupy(_cores: &Cores) {}

    fn start_worker(argument: &str) -> io::Result<(Child, Channel)> {
        workers::start(argument)
    }

    fn become_worker() -> io::Result<Channel> {
        workers::become_one()
    }

    fn confine(_setup: &Setup) -> io::Result<Box<dyn Starter<Channel>>> {
        Ok(Box::new(starter::Jobs))
    }

    // Its jobs closed with it.
    fn end_orphans_of(_worker: &Child) {}

    fn send(channel: &Channel, message: &impl Serialize, streams: &[Stream<Channel>]) -> io::Result<()> {
        channel.send(message, &streams.iter().map(pipes::handle).collect::<Vec<_>>())
    }

    fn receive<T: DeserializeOwned>(channel: &Channel) -> io::Result<(T, Vec<File>)> {
        channel.receive()
    }

    fn never_wait_on(pipe: Stream<Channel>) -> io::Result<()> {
        if let Stream::Writer(pipe) = pipe { pipes::never_wait_on(pipe) } else { Ok(()) }
    }

    fn read_now(pipe: &PipeReader, buffer: &mut [u8]) -> io::Result<usize> {
        pipes::read_now(pipe, buffer)
    }

    fn write_now(pipe: &PipeWriter, bytes: &[u8]) -> io::Result<usize> {
        pipes::write_now(pipe, bytes)
    }

    fn ready<const N: usize>(
        watched: [Option<Stream<Channel>>; N],
        timeout: Duration,
    ) -> io::Result<[bool; N]> {
        Ok(pipes::ready(watched, timeout))
    }
}

fn is_among(error: &io::Error, codes: &[u32]) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&(code as u32)))
}
