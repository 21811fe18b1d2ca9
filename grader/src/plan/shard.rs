//! Splitting a plan among machines that never talk to each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::str::FromStr;

use super::{Plan, Task};

/// What a case is taken to cost when it does not run out of time.
const CASE_SECONDS: f64 = 0.01;

/// Which shard to grade: `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').map(|(index, count)| (index.trim().parse(), count.trim().parse()));
        match numbers {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => Ok(Self { index, count }),
            Some((Ok(_), Ok(count))) if count > 0 => Err(format!("shards are numbered from 1 to {count}")),
            _ => Err("write which shard of how many, such as 2/8".into()),
        }
    }
}

impl Plan<'_> {
    /// Drops the other shards' tasks, and returns where the remaining ones stood.
    pub fn keep(&mut self, share: Share) -> Vec<usize> {
        let units = self.units();
        let cost = |unit: &Range<usize>| {
            let seconds: f64 = self.tasks[unit.clone()].iter().map(|task| self.expected_seconds(task)).sum();
            (seconds * 1000.0) as u64
        };
        let shards = deal(&units.iter().map(cost).collect::<Vec<_>>(), share.count);
        let own = units.into_iter().zip(shards).filter(|(_, shard)| shard + 1 == share.index);
        let positions: Vec<usize> = own.flat_map(|(unit, _)| unit).collect();
        self.tasks = positions.iter().map(|&position| self.tasks[position].clone()).collect();
        positions
    }

    /// The runs of tasks that stay together. A derived time limit needs all of a problem's solutions.
    pub fn units(&self) -> Vec<Range<usize>> {
        let together = |a: &Task, b: &Task| {
            a.problem == b.problem && self.problems[a.problem].problem.derives_time_limit()
        };
        let mut end = 0;
        let range = |unit: &[Task]| {
            end += unit.len();
            end - unit.len()..end
        };
        self.tasks.chunk_by(together).map(range).collect()
    }

    /// A rough guess from the settings alone, so that every machine makes the same one.
    pub fn expected_seconds(&self, task: &Task) -> f64 {
        let build = task.solution.source.language.as_ref().and_then(|language| language.build_seconds);
        let timeouts = if task.solution.expectation.is_slow() { task.cases.len().min(4) } else { 0 };
        build.unwrap_or(0.0)
            + task.cases.len() as f64 * CASE_SECONDS
            + timeouts as f64 * self.problems[task.problem].limits.time.as_secs_f64()
    }
}

/// The shard of each cost, from 0: the dearest first, each to the shard that has least so far.
fn deal(costs: &[u64], count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..costs.len()).collect();
    order.sort_by_key(|&unit| Reverse(costs[unit]));
    let mut loads: BinaryHeap<_> = (0..count.min(costs.len())).map(|shard| Reverse((0_u64, shard))).collect();
    let mut shards = vec![0; costs.len()];
    for unit in order {
        if let Some(mut lightest) = loads.peek_mut() {
            let Reverse((load, shard)) = &mut *lightest;
            (*load, shards[unit]) = (load.saturating_add(costs[unit].max(1)), *shard);
        }
    }
    shards
}
