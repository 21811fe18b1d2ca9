//! A program's stack. Its size is a field of the executable, and 1 or 2 MiB unless that is changed.

use std::fs::File;
use std::io;
use std::os::windows::fs::FileExt;
use std::os::windows::io::{AsRawHandle, BorrowedHandle};
use std::path::Path;

use windows_sys::Win32::System::Diagnostics::Debug::{CONTEXT, CONTEXT_CONTROL_AMD64, GetThreadContext};
use windows_sys::Win32::System::Memory::{MEMORY_BASIC_INFORMATION, VirtualQueryEx};
use windows_sys::Win32::System::Threading::SuspendThread;

use crate::model::MIB;

/// In the PE format: where the file says that its header is, and from there, the kind and the stack.
const PLACE_OF_HEADER: usize = 0x3C;
const KIND: usize = 24;
const STACK_RESERVE: usize = KIND + 72;
/// For each kind, the width of that field and its new value. Only addresses are reserved, but a 32-bit
/// program has few, and each of its threads takes as many.
const KINDS: [([u8; 2], usize, u64); 2] = [([0x0B, 1], 4, 256 * MIB), ([0x0B, 2], 8, 3072 * MIB)];

/// Unlike a linker's flag, this serves every compiler and any `build` command. Other files stay as they are.
pub fn enlarge(binary: &Path) -> io::Result<()> {
    let (file, mut start) = (File::options().read(true).write(true).open(binary)?, [0; 4096]);
    file.seek_read(&mut start, 0)?;
    let place = usize::from(u16::from_le_bytes([start[PLACE_OF_HEADER], start[PLACE_OF_HEADER + 1]]));
    let header = start.get(place..place + STACK_RESERVE + 8).unwrap_or_default();
    if start.starts_with(b"MZ")
        && header.starts_with(b"PE\0\0")
        && let Some((_, width, bytes)) = KINDS.iter().find(|(kind, ..)| header[KIND..].starts_with(kind))
    {
        file.seek_write(&bytes.to_le_bytes()[..*width], (place + STACK_RESERVE) as u64)?;
    }
    Ok(())
}

/// How much of its stack a thread uses. It is left suspended.
pub fn depth(process: BorrowedHandle, thread: BorrowedHandle) -> Option<u64> {
    #[repr(align(16))]
    struct Aligned(CONTEXT);
    let mut context = Aligned(CONTEXT { ContextFlags: CONTEXT_CONTROL_AMD64, ..CONTEXT::default() });
    let mut region = MEMORY_BASIC_INFORMATION::default();
    let (process, thread, size) = (process.as_raw_handle(), thread.as_raw_handle(), size_of_val(&region));
    // SAFETY: the handles are open, and both answers go to live locals of the right size.
    let is_known = unsafe {
        SuspendThread(thread) != u32::MAX
            && GetThreadContext(thread, &mut context.0) != 0
            && VirtualQueryEx(process, context.0.Rsp as _, &mut region, size) != 0
    };
    // A region runs from that address to the stack's start.
    is_known.then_some(region.RegionSize as u64)
}
