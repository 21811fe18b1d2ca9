//! Holding a running program to its bounds.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::message::{Order, Reply, Start};
use super::platform::{Channel, Running, Sample};
use super::{Bounds, Crash, Os, Platform, Stop, Usage, scratch};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// However long a program waits for a core, its run ends after this many wall limits.
const MAX_STRETCH: u32 = 20;
/// The kernel counts resident memory only roughly.
const STACK_SLACK: u64 = 4 << 20;
const MAX_THREADS: usize = 1024;

struct Watch<'a> {
    running: Box<dyn Running<Channel>>,
    started_at: Instant,
    channel: &'a Channel,
    meter: Meter<'a>,
    owes_idle: bool,
}

struct Meter<'a> {
    bounds: Bounds,
    /// The folders whose size is bounded.
    folders: Vec<&'a Path>,
    peak: Sample,
    /// The CPU time at the last sample that kept every other bound.
    cpu_within_bounds: Duration,
}

/// An error means that the grader is gone. Nothing is left running either way.
pub fn to_its_end(
    running: Box<dyn Running<Channel>>,
    started_at: Instant,
    order: &Start,
    channel: &Channel,
    scratch: &Path,
) -> io::Result<Usage> {
    let bounds = order.bounds;
    let folders =
        order.extra.write.iter().map(Path::new).filter(|path| path.is_dir()).chain([scratch]).collect();
    let meter = Meter { bounds, folders, peak: Sample::default(), cpu_within_bounds: Duration::ZERO };
    let mut watch = Watch { running, started_at, channel, meter, owes_idle: false };
    let stop = watch.until_end_or_stop();
    let wall = started_at.elapsed();
    let starved = if matches!(stop, Ok(Some(_))) { watch.running.starved() } else { Duration::ZERO };
    let stack = if matches!(stop, Ok(Some(Stop::Memory))) { watch.running.stack_bytes() } else { None };
    let total = watch.running.finish()?;
    let cpu = total.cpu.max(watch.meter.peak.cpu);
    let memory = total.peak_memory.max(watch.meter.peak.memory);
    let written = scratch::used(scratch);
    let exceeded = [
        (memory > bounds.memory, Stop::Memory),
        (cpu > bounds.cpu, Stop::Cpu),
        (
            written.is_some_and(|bytes| bytes > bounds.disk)
                || total.end.crash() == Some(Crash::FileSizeLimit),
            Stop::Disk,
        ),
    ];
    // What it did in its overrun does not count, or the overrun's length would decide the verdict.
    let was_late = watch.meter.cpu_within_bounds > bounds.cpu;
    let stop = was_late
        .then_some(Stop::Cpu)
        .or(stop?)
        .or(exceeded.into_iter().find_map(|(exceeded, stop)| exceeded.then_some(stop)));
    // Between two samples, a stack can grow from below the bound to its own end.
    let met_its_end = match total.end.crash() {
        Some(Crash::InvalidAccess) => memory + STACK_SLACK >= bounds.stack,
        cause => cause == Some(Crash::StackOverflow),
    };
    let filled_stack =
        stop == Some(Stop::Memory) && (met_its_end || stack.is_some_and(|bytes| bytes > bounds.memory / 2));
    Ok(Usage { end: total.end, stop, cpu, wall, starved, memory, filled_stack, written })
}

impl Watch<'_> {
    fn until_end_or_stop(&mut self) -> io::Result<Option<Stop>> {
        let mut next_sample = self.started_at + SAMPLE_INTERVAL;
        loop {
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let (has_ended, has_order) = self.running.wait(self.channel, timeout)?;
            if has_ended {
                return Ok(None);
            }
            if has_order {
                match Os::receive(self.channel)?.0 {
                    Order::Stop(why) => return Ok(Some(why)),
                    Order::Extend(more) => self.meter.bounds.wall += more,
                    Order::TellWhenIdle => self.owes_idle = true,
                    Order::Start(_) | Order::Move(_) | Order::Leave => {
                        return Err(io::Error::other("an order came in mid-run"));
                    }
                }
            }
            if Instant::now() >= next_sample {
                if let Some(stop) = self.meter.check(&mut *self.running, self.started_at.elapsed()) {
                    return Ok(Some(stop));
                }
                if self.owes_idle && self.running.is_idle() {
                    self.owes_idle = false;
                    Os::send(self.channel, &Reply::Idle, &[])?;
                }
                next_sample = Instant::now() + SAMPLE_INTERVAL;
            }
        }
    }
}

impl Meter<'_> {
    fn check(&mut self, running: &mut dyn Running<Channel>, wall: Duration) -> Option<Stop> {
        let now = running.sample();
        let bounds = self.bounds;
        self.peak.cpu = self.peak.cpu.max(now.cpu);
        self.peak.memory = self.peak.memory.max(now.memory);
        if now.processes > bounds.processes || now.threads > MAX_THREADS {
            Some(Stop::Processes)
        } else if now.memory > bounds.memory {
            Some(Stop::Memory)
        } else if now.cpu > bounds.cpu + bounds.overrun {
            Some(Stop::Cpu)
        } else if self
            .folders
            .iter()
            .filter_map(|folder| scratch::used(folder))
            .fold(now.other_files, u64::saturating_add)
            > bounds.disk
        {
            Some(Stop::Disk)
        } else if wall > bounds.wall
            && wall > (bounds.wall + running.starved()).min(bounds.wall * MAX_STRETCH)
        {
            Some(Stop::Wall)
        } else {
            self.cpu_within_bounds = now.cpu;
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::process::End;
    use crate::process::platform::Reaped;

    const SECOND: Duration = Duration::from_secs(1);
    const BOUNDS: Bounds = Bounds {
        cpu: SECOND,
        overrun: Duration::from_millis(250),
        wall: Duration::from_secs(60),
        memory: 100,
        stack: 0,
        output: 0,
        disk: 100,
        processes: 2,
    };

    struct Fake(Sample, Duration);

    impl Running<Channel> for Fake {
        fn wait(&mut self, _: &Channel, _: Duration) -> io::Result<(bool, bool)> {
            Ok((true, false))
        }

        fn sample(&mut self) -> Sample {
            self.0
        }

        fn starved(&mut self) -> Duration {
            self.1
        }

        fn is_idle(&mut self) -> bool {
            false
        }

        fn finish(&mut self) -> io::Result<Reaped> {
            Ok(Reaped { pid: 0, end: End::Exit(0), cpu: self.0.cpu, peak_memory: self.0.memory })
        }
    }

    fn stop(sample: Sample, wall: Duration, starved: Duration) -> Option<Stop> {
        Meter {
            bounds: BOUNDS,
            folders: Vec::new(),
            peak: Sample::default(),
            cpu_within_bounds: Duration::ZERO,
        }
        .check(&mut Fake(sample, starved), wall)
    }

    #[test]
    fn a_bound_may_be_reached_but_not_exceeded() {
        let full = Sample {
            cpu: SECOND + BOUNDS.overrun,
            memory: 100,
            processes: 2,
            threads: MAX_THREADS,
            other_files: 100,
        };
        for (sample, expected) in [
            (full, None),
            (Sample { cpu: 2 * SECOND, ..full }, Some(Stop::Cpu)),
            (Sample { memory: 101, cpu: 2 * SECOND, ..full }, Some(Stop::Memory)),
            (Sample { processes: 3, memory: 101, ..full }, Some(Stop::Processes)),
            (Sample { threads: MAX_THREADS + 1, ..full }, Some(Stop::Processes)),
            (Sample { other_files: 101, ..full }, Some(Stop::Disk)),
        ] {
            assert_eq!(stop(sample, SECOND, Duration::ZERO), expected, "{sample:?}");
        }
    }

    #[test]
    fn waiting_for_a_core_does_not_count_but_cannot_go_on_for_ever() {
        let after = |wall: u32, starved: u32| stop(Sample::default(), wall * SECOND, starved * SECOND);
        assert_eq!([after(60, 0), after(90, 30)], [None; 2]);
        assert_eq!([after(61, 0), after(91, 30), after(1201, 1200)], [Some(Stop::Wall); 3]);
    }
}
