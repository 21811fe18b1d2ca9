//! Running a solution and an interactor against each other.
//!
//! The grader relays both directions. Neither side sees end of file before the other has been
//! waited for, and neither gets SIGPIPE, so a failure of one cannot pass for a failure of the other.
//! The exception is an interactor that closes its output and runs on: that is meant as end of file.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter};
use std::time::{Duration, Instant};

use super::capture::{Outlet, PATIENCE};
use super::message::{Order, Reply};
use super::platform::{Channel, Stream};
use super::{Buffer, Call, Failure, Finished, Os, Platform, Stop, Transcript, Usage, Worker};
use crate::model::Speaker;

/// Past this much unread text, the writer has to wait, as it would on a plain pipe.
const MAX_BACKLOG: usize = 4 << 20;
/// An interactor that outlives its output by this long did not close it by ending.
const CLOSED_ON_PURPOSE: Duration = Duration::from_millis(100);
/// How long an interactor may take over the flood of text that a failed solution left.
const CATCHING_UP: Duration = Duration::from_secs(3);
const KEPT_LINES: usize = 12;
const KEPT_LINE_BYTES: usize = 200;

#[derive(Debug)]
pub struct Conversation {
    pub solution: Finished,
    pub interactor: Finished,
    /// How long the interactor went on after its input was closed; none when it ended before,
    /// and so judged only by what the solution said and not by how it ended.
    pub after_end_of_input: Option<Duration>,
    /// The last lines, clipped.
    pub lines: Vec<(Speaker, Vec<u8>)>,
    /// Whether the interactor wrote more once the solution had been stopped for waiting. That is
    /// not among the lines, since the solution never got it.
    pub spoke_too_late: bool,
}

struct Side<'a, 'l> {
    worker: &'a mut Worker<'l>,
    call: &'a Call,
    /// Kept open, so that writing to a program that has ended is harmless.
    stdin_reader: PipeReader,
    stdin: Option<PipeWriter>,
    /// What the other side said and this one has not been given yet.
    backlog: VecDeque<u8>,
    out: Outlet,
    err: Outlet,
    /// The other ends of those two, kept open.
    writers: [Option<PipeWriter>; 2],
    stderr: Transcript,
    usage: Option<Usage>,
    told_to_stop: bool,
}

/// `dismiss` says whether an interactor that ended in this way has made the solution's end irrelevant.
pub fn converse<'l>(
    solution: (&mut Worker<'l>, &Call),
    interactor: (&mut Worker<'l>, &Call),
    dismiss: impl Fn(&Usage) -> bool,
) -> Result<Conversation, Failure> {
    let outcome = Side::new(solution.0, solution.1).and_then(|solution| {
        let mut interactor = Side::new(interactor.0, interactor.1)?;
        interactor.writers[0] = None;
        Relay { solution, interactor, lines: Lines::default(), buffer: Buffer::default() }.run(dismiss)
    });
    if outcome.is_err() {
        solution.0.retire();
        interactor.0.retire();
    }
    outcome
}

impl<'a, 'l> Side<'a, 'l> {
    fn new(worker: &'a mut Worker<'l>, call: &'a Call) -> Result<Self, Failure> {
        let (stdin_reader, stdin) = io::pipe()?;
        Os::never_wait_on(Stream::Writer(&stdin))?;
        let ((out, out_writer), (err, err_writer)) = (Outlet::new()?, Outlet::new()?);
        worker.start(
            call,
            [Stream::Reader(&stdin_reader), Stream::Writer(&out_writer), Stream::Writer(&err_writer)],
            false,
        )?;
        let (backlog, stderr) = Default::default();
        Ok(Self {
            worker,
            call,
            stdin_reader,
            stdin: Some(stdin),
            backlog,
            out,
            err,
            writers: [Some(out_writer), Some(err_writer)],
            stderr,
            usage: None,
            told_to_stop: false,
        })
    }

    fn deliver(&mut self) {
        if self.usage.is_some() {
            self.backlog.clear();
        }
        while let (Some(stdin), false) = (&self.stdin, self.backlog.is_empty()) {
            let Ok(length) = Os::write_now(stdin, self.backlog.as_slices().0) else { break };
            self.backlog.drain(..length);
        }
    }

    fn has_closed_its_output(&self) -> bool {
        self.out.closed_at.is_some_and(|time| time.elapsed() > CLOSED_ON_PURPOSE)
    }

    fn stop(&mut self, why: Stop) -> Result<(), Failure> {
        match self.usage.is_none() && !std::mem::replace(&mut self.told_to_stop, true) {
            true => self.worker.send(&Order::Stop(why), &[]),
            false => Ok(()),
        }
    }

    /// Its worker's channel, its output, its errors and its input.
    fn watched(&self, other: &Self) -> Result<[Option<Stream<'_, Channel>>; 4], Failure> {
        // A closed pipe would be ready for ever.
        let takes_output = self.out.closed_at.is_none() && other.backlog.len() < MAX_BACKLOG;
        Ok([
            Some(self.worker.channel()?),
            takes_output.then_some(Stream::Reader(&self.out.reader)),
            Some(Stream::Reader(&self.err.reader)),
            if self.backlog.is_empty() { None } else { self.stdin.as_ref().map(Stream::Writer) },
        ])
    }

    /// Handles what `watched` found ready. Returns whether it spoke, and whether it is idle.
    fn attend(
        &mut self,
        ready: &[bool],
        other: &mut Self,
        buffer: &mut [u8],
        log: &mut dyn FnMut(&[u8]),
    ) -> Result<(bool, bool), Failure> {
        let (mut said, mut is_idle) = (Vec::new(), false);
        if ready[1] {
            self.out.pump(buffer, &mut said)?;
        }
        if ready[2] {
            self.err.pump(buffer, &mut self.stderr)?;
        }
        if ready[0] {
            if let Reply::Ended(usage) = self.worker.receive()? {
                self.usage = Some(usage);
                self.out.drain(buffer, &mut said)?;
                self.err.drain(buffer, &mut self.stderr)?;
            } else {
                is_idle = true;
            }
        }
        if self.out.total_bytes + self.err.total_bytes > self.call.bounds.output {
            self.stop(Stop::Output)?;
        }
        log(&said);
        other.backlog.extend(&said);
        other.deliver();
        Ok((!said.is_empty(), is_idle))
    }

    fn finish(self, usage: Usage) -> Result<Finished, Failure> {
        drop(self.stdin_reader);
        self.worker.conclude(self.call, usage, self.out.total_bytes, self.stderr)
    }
}

struct Relay<'a, 'l> {
    solution: Side<'a, 'l>,
    interactor: Side<'a, 'l>,
    lines: Lines,
    buffer: Buffer,
}

impl Relay<'_, '_> {
    fn run(self, dismiss: impl Fn(&Usage) -> bool) -> Result<Conversation, Failure> {
        let Self { mut solution, mut interactor, mut lines, mut buffer } = self;
        let (mut asked_at, mut owed) = (Some(Instant::now()), Duration::ZERO);
        let (mut awaits_idle, mut has_gone_idle, mut closed_at) = (false, false, None);
        let (mut failed_at, mut spoke_too_late) = (None, false);
        loop {
            let ([a, b, c, d], [e, f, g, h]) =
                (solution.watched(&interactor)?, interactor.watched(&solution)?);
            let found = Os::ready([a, b, c, d, e, f, g, h], PATIENCE)?;
            if solution.worker.launcher.cancel.is_set() {
                return Err(Failure::Cancelled);
            }
            let mut log = |speaker, said: &[u8]| lines.add(speaker, said);
            let (asked, _) = solution.attend(&found[..4], &mut interactor, &mut buffer, &mut |said| {
                log(Speaker::Solution, said)
            })?;
            let is_late =
                closed_at.is_some() && solution.usage.is_some_and(|usage| usage.stop == Some(Stop::Wall));
            let (answered, is_idle) =
                interactor.attend(&found[4..], &mut solution, &mut buffer, &mut |said| {
                    log(Speaker::Interactor, if is_late { &[] } else { said })
                })?;
            spoke_too_late |= answered && is_late;
            has_gone_idle |= is_idle;

            // The time that the interactor takes to answer is not the solution's.
            if asked {
                asked_at = Some(Instant::now());
            }
            if answered && let Some(asked_at) = asked_at.take() {
                owed += asked_at.elapsed();
            }
            if owed > PATIENCE && solution.usage.is_none() {
                solution.worker.send(&Order::Extend(std::mem::take(&mut owed)), &[])?;
            }

            match (solution.usage, interactor.usage) {
                (Some(first), Some(second)) => {
                    return Ok(Conversation {
                        solution: solution.finish(first)?,
                        interactor: interactor.finish(second)?,
                        after_end_of_input: closed_at.as_ref().map(Instant::elapsed),
                        lines: lines.kept.into(),
                        spoke_too_late,
                    });
                }
                (None, None) if solution.backlog.is_empty() && interactor.has_closed_its_output() => {
                    solution.stdin = None;
                }
                (None, Some(usage)) if dismiss(&usage) => solution.stop(Stop::Dismissed)?,
                (None, Some(_)) if solution.backlog.is_empty() => solution.stdin = None,
                // A solution that failed may have said something wrong before. The interactor
                // gets to read all of that before it learns that nothing more will come.
                (Some(usage), None) if interactor.backlog.is_empty() && closed_at.is_none() => {
                    if usage.succeeded() || has_gone_idle {
                        (interactor.stdin, closed_at) = (None, Some(Instant::now()));
                    } else if !std::mem::replace(&mut awaits_idle, true) {
                        interactor.worker.send(&Order::TellWhenIdle, &[])?;
                    }
                }
                (Some(usage), None) if !usage.succeeded() && closed_at.is_none() => {
                    let waited = failed_at.get_or_insert_with(Instant::now).elapsed();
                    if waited > CATCHING_UP {
                        closed_at = Some(Instant::now());
                        interactor.stop(Stop::Dismissed)?;
                    }
                }
                _ => {}
            }
        }
    }
}

#[derive(Default)]
struct Lines {
    kept: VecDeque<(Speaker, Vec<u8>)>,
    last_is_open: bool,
}

impl Lines {
    fn add(&mut self, speaker: Speaker, said: &[u8]) {
        let start = memchr::memrchr_iter(b'\n', said).nth(KEPT_LINES + 1).map_or(0, |end| end + 1);
        for piece in said[start..].split_inclusive(|&byte| byte == b'\n') {
            if !self.last_is_open || self.kept.back().is_none_or(|(last, _)| *last != speaker) {
                self.kept.push_back((speaker, Vec::new()));
            }
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            self.last_is_open = text.len() == piece.len();
            if let Some((_, line)) = self.kept.back_mut() {
                line.extend(&text[..text.len().min(KEPT_LINE_BYTES - line.len())]);
            }
        }
        self.kept.drain(..self.kept.len().saturating_sub(KEPT_LINES));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_lines_are_kept_whole_clipped_and_by_speaker() {
        let mut lines = Lines::default();
        lines.add(Speaker::Solution, "early\n".repeat(50).as_bytes());
        for (speaker, said) in
            [(Speaker::Solution, "? "), (Speaker::Solution, "5"), (Speaker::Interactor, "<\n")]
        {
            lines.add(speaker, said.as_bytes());
        }
        lines.add(Speaker::Interactor, &[b'x'; 900]);
        let kept = Vec::from(lines.kept);
        assert_eq!(kept.len(), KEPT_LINES);
        let last = [
            (Speaker::Solution, b"? 5".to_vec()),
            (Speaker::Interactor, b"<".to_vec()),
            (Speaker::Interactor, vec![b'x'; KEPT_LINE_BYTES]),
        ];
        assert_eq!(kept[KEPT_LINES - 3..], last);
    }
}
