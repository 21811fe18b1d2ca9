//! What an exit code means. Windows has no signals: a crash is a code of its own.

use bstr::ByteSlice;

use crate::process::{Crash, End};

/// What the grader ends a program with.
pub const KILLED: u32 = 0x4001_0004;
/// What `abort` exits with in the older C library, though any program may.
const ABORTED: u32 = 3;
const SIGNS_OF_ABORT: [&str; 4] =
    ["Assertion failed", "terminate called", "has requested the Runtime", "abnormal program termination"];

const ABORT: &str = "abort (a failed assertion or an uncaught exception)";
const ILLEGAL: &str = "an illegal instruction (often from undefined behaviour such as a missing return)";
const CODES: [(u32, Crash, &str); 19] = [
    (0xC000_0005, Crash::InvalidAccess, "an access violation (an invalid memory access)"),
    (0xC000_0006, Crash::InvalidAccess, "an access violation (an invalid memory access)"),
    (0xC000_00FD, Crash::StackOverflow, "a stack overflow"),
    (0xC000_0094, Crash::Arithmetic, "a division by zero"),
    (0xC000_008E, Crash::Arithmetic, "a division by zero"),
    (0xC000_0095, Crash::Arithmetic, "an integer overflow in a division"),
    (0xC000_001D, Crash::IllegalInstruction, ILLEGAL),
    (0xC000_0096, Crash::IllegalInstruction, ILLEGAL),
    (0x8000_0003, Crash::IllegalInstruction, ILLEGAL),
    (0xC000_0374, Crash::Abort, "a corrupted heap (a write out of bounds, or a second free)"),
    (0xC000_0409, Crash::Abort, ABORT),
    (0x4000_0015, Crash::Abort, ABORT),
    (0xE06D_7363, Crash::Abort, ABORT),
    (ABORTED, Crash::Abort, ABORT),
    (0xC000_0135, Crash::Other, "a missing DLL"),
    (0xC000_0139, Crash::Other, "a DLL of the wrong version"),
    (0xC000_007B, Crash::Other, "a DLL for another processor"),
    (0xC000_013A, Crash::Killed, "an interruption from the console"),
    (KILLED, Crash::Killed, "a request to end it"),
];

pub fn by_exit_code(code: u32) -> End {
    match CODES.iter().find(|(known, ..)| *known == code && code != ABORTED) {
        Some((_, cause, _)) => End::Crash { cause: *cause, code: code as i32 },
        None => End::Exit(code as i32),
    }
}

pub fn in_light_of(end: End, stderr: &[u8]) -> End {
    if end == End::Exit(ABORTED as i32) && SIGNS_OF_ABORT.iter().any(|sign| stderr.contains_str(sign)) {
        End::Crash { cause: Crash::Abort, code: ABORTED as i32 }
    } else {
        end
    }
}

pub fn in_words(end: End) -> String {
    let (End::Exit(code) | End::Crash { code, .. }) = end;
    match (end, CODES.iter().find(|(known, ..)| *known == code as u32)) {
        (End::Crash { .. }, Some((.., meaning))) => format!("crashed with {meaning}"),
        _ if code as u32 == ABORTED => format!("exited with code {code}, as abort does"),
        _ if code < -0xFFFF => format!("exited with code {code:#X}"),
        _ => format!("exited with code {code}"),
    }
}
