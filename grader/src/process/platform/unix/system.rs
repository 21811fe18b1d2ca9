//! The interface, for Unix.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

#[cfg(target_os = "linux")]
use super::linux;
use super::{channel, crash, portable, streams, terminal, workers};
use crate::model::text;
use crate::process::cores::Cores;
use crate::process::message::Setup;
use crate::process::platform::{Starter, Stream, Times};
use crate::process::{End, Platform};

const LOCAL_PREFIX: &str = "/usr/local";

pub struct Unix;

impl Platform for Unix {
    type Channel = UnixStream;

    const NULL_DEVICE: &str = "/dev/null";
    const UTF8_LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
    const READ_BY_PROGRAMS: &[&str] = &[
        "/usr",
        "/lib",
        "/lib32",
        "/lib64",
        "/bin",
        "/sbin",
        "/nix/store",
        "/gnu/store",
        "/proc",
        "/sys/devices/system/cpu",
        "/etc/ld.so.cache",
        "/etc/localtime",
    ];
    const READ_BY_TOOLS: &[&str] = &[
        "/etc/ld.so.conf",
        "/etc/ld.so.conf.d",
        "/etc/passwd",
        "/etc/group",
        "/etc/nsswitch.conf",
        "/etc/os-release",
        "/etc/timezone",
        "/etc/perl",
        "/sys/fs/cgroup",
        "/sys/kernel/mm/transparent_hugepage",
    ];
    const END_OF_INPUT: u8 = terminal::END_OF_INPUT;
    const END_OF_INPUT_KEYS: &str = "Ctrl-D";
    const INTERRUPT: i32 = libc::SIGINT;
    const PACKAGE_RECORDS: &[&str] = &[
        "/var/lib/dpkg/status",
        "/var/lib/rpm/rpmdb.sqlite",
        "/var/lib/rpm/Packages",
        "/var/lib/pacman/local",
        "/lib/apk/db/installed",
        "/etc/ld.so.cache",
        "/etc/alternatives",
        "/Library/Receipts/InstallHistory.plist",
    ];
    const LOCAL_PREFIX: Option<&str> = Some(LOCAL_PREFIX);
    const DIFFERENCES: &[&str] = &[
        #[cfg(target_arch = "aarch64")]
        "arm64",
        #[cfg(target_os = "macos")]
        "macos",
    ];
    const PROGRAM_EXTENSION: &str = "";
    const PRINTS_CRLF: bool = false;
    const HAS_UNIX_SHELL: bool = true;
    const LIMITS_ALONE: &str = "process groups and resource limits";
    const WHY_UNCONFINED: &str = "the sandbox needs Linux 5.13 or later";
    const WAY_TO_LINUX: &str = "Grade on Linux: on a Mac, in a Linux virtual machine or container that has Landlock (`grader doctor` tells)";

    fn host_name() -> String {
        rustix::system::uname().nodename().to_string_lossy().into_owned()
    }

    fn with_room_for_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
        work()
    }

    fn command_folders() -> Vec<PathBuf> {
        ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from).into()
    }

    fn names_of(tool: &str) -> Vec<&str> {
        vec![tool]
    }

    fn question_for(_program: &Path) -> Option<&'static [&'static str]> {
        None
    }

    fn is_system_path(path: &Path) -> bool {
        path.starts_with("/usr")
    }

    fn is_packaged(path: &Path) -> bool {
        Self::is_system_path(path) && !path.starts_with(LOCAL_PREFIX)
    }

    fn settings_of(tool: &str) -> Option<PathBuf> {
        Some(Path::new("/etc").join(tool))
    }

    fn path_from_bytes(bytes: &[u8]) -> PathBuf {
        OsStr::from_bytes(bytes).into()
    }

    fn text_from_tool(bytes: &[u8]) -> String {
        text::from_bytes(bytes)
    }

    fn fault_of_name(_name: &str) -> Option<&'static str> {
        None
    }

    fn times(path: &Path) -> io::Result<Times> {
        let file = path.metadata()?;
        let (modified, changed) = ((file.mtime(), file.mtime_nsec()), (file.ctime(), file.ctime_nsec()));
        Ok(Times { size: file.len(), modified, changed })
    }

    fn touch(path: &Path) -> io::Result<()> {
        File::open(path)?.set_modified(SystemTime::now())
    }

    fn rename(from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn is_executable(file: &Metadata) -> bool {
        file.mode() & 0o111 != 0
    }

    fn make_executable(path: &Path) -> io::Result<()> {
        fs::set_permissions(path, Permissions::from_mode(0o755))
    }

    fn make_runnable(binary: &Path) -> io::Result<()> {
        Self::make_executable(binary)
    }

    fn create_private_folder(path: &Path) -> io::Result<()> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
    }

    fn create_new_private_folder(path: &Path) -> io::Result<()> {
        fs::DirBuilder::new().mode(0o700).create(path)
    }

    fn regain_access(folder: &Path) -> io::Result<()> {
        fs::set_permissions(folder, Permissions::from_mode(0o700))
    }

    fn room_in(folder: &Path) -> Option<u64> {
        let disk = rustix::fs::statvfs(folder).ok()?;
        if disk.f_files > 0 && disk.f_favail == 0 {
            return Some(0);
        }
        (disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize))
    }

    fn link(original: &Path, link: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(original, link)
    }

    fn open_without_waiting(path: &Path) -> io::Result<File> {
        File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)
    }

    fn open_without_following(path: &Path) -> io::Result<File> {
        File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)
    }

    fn create_named_pipe(path: &Path) -> io::Result<()> {
        let path = std::ffi::CString::new(path.as_os_str().as_bytes())?;
        // SAFETY: the path is a C string that outlives the call.
        if unsafe { libc::mkfifo(path.as_ptr(), 0o600) } == 0 {
            Ok(())
        } else {
            Err(io::Error::last_os_error())
        }
    }

    fn release_reader(pipe: &Path) {
        let _ = File::options().write(true).custom_flags(libc::O_NONBLOCK).open(pipe);
    }

    fn in_memory(bytes: &[u8]) -> io::Result<File> {
        streams::in_memory(bytes)
    }

    fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.read_at(buffer, offset)
    }

    fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        file.read_exact_at(buffer, offset)
    }

    fn is_link_loop(error: &io::Error) -> bool {
        error.raw_os_error() == Some(libc::ELOOP)
    }

    fn lacks_locks(error: &io::Error) -> bool {
        error.kind() == io::ErrorKind::Unsupported || error.raw_os_error() == Some(libc::ENOLCK)
    }

    fn standard_streams() -> io::Result<[File; 3]> {
        terminal::standard_streams()
    }

    fn open_terminal() -> io::Result<Option<(File, File)>> {
        terminal::open().map(Some)
    }

    fn has_symbols() -> bool {
        true
    }

    fn shield_from_interrupts(command: &mut Command) -> &mut Command {
        command.process_group(0)
    }

    fn in_light_of(end: End, _stderr: &[u8]) -> End {
        end
    }

    fn in_words(end: End) -> String {
        crash::in_words(end)
    }

    fn is_no_program(error: &io::Error) -> bool {
        matches!(error.raw_os_error(), Some(libc::ENOEXEC | libc::ENOENT | libc::EACCES | libc::ELOOP))
    }

    fn catch_interrupts(flag: &Arc<AtomicUsize>) -> io::Result<()> {
        workers::catch_interrupts(flag)
    }

    fn cores() -> Cores {
        #[cfg(target_os = "linux")]
        return linux::cores();
        #[cfg(not(target_os = "linux"))]
        Cores::default()
    }

    fn occupy(_cores: &Cores) {
        #[cfg(target_os = "linux")]
        linux::occupy(_cores);
    }

    fn start_worker(argument: &str) -> io::Result<(Child, UnixStream)> {
        workers::start(argument)
    }

    fn become_worker() -> io::Result<UnixStream> {
        workers::become_one()
    }

    fn confine(_setup: &Setup) -> io::Result<Box<dyn Starter<UnixStream>>> {
        #[cfg(target_os = "linux")]
        if !_setup.portable && linux::is_usable() {
            return Ok(Box::new(linux::Linux::enter(_setup)?));
        }
        Ok(Box::new(portable::Portable))
    }

    fn end_orphans_of(_worker: &Child) {
        // Each worker leads a session of its own.
        #[cfg(target_os = "linux")]
        linux::kill_session(_worker.id() as i32);
    }

    fn send(
        channel: &UnixStream,
        message: &impl Serialize,
        streams: &[Stream<UnixStream>],
    ) -> io::Result<()> {
        channel::send(channel, message, &streams.iter().map(streams::descriptor).collect::<Vec<_>>())
    }

    fn receive<T: DeserializeOwned>(channel: &UnixStream) -> io::Result<(T, Vec<File>)> {
        let (message, files) = channel::receive(channel)?;
        Ok((message, files.into_iter().map(File::from).collect()))
    }

    fn never_wait_on(pipe: Stream<UnixStream>) -> io::Result<()> {
        Ok(rustix::io::ioctl_fionbio(streams::descriptor(&pipe), true)?)
    }

    fn read_now(mut pipe: &PipeReader, buffer: &mut [u8]) -> io::Result<usize> {
        pipe.read(buffer)
    }

    fn write_now(mut pipe: &PipeWriter, bytes: &[u8]) -> io::Result<usize> {
        pipe.write(bytes)
    }

    fn ready<const N: usize>(
        watched: [Option<Stream<UnixStream>>; N],
        timeout: Duration,
    ) -> io::Result<[bool; N]> {
        streams::ready(watched, timeout)
    }
}
