//! Times the frames of a workload.

use std::time::{Duration, Instant};

use kineograph::{Gpu, Offscreen, Result, Stats};

use super::args::BenchArgs;
use super::device_timer::DeviceTimer;
use crate::workloads::{Runner, Workload};

const WARM_UP_FRAMES: usize = 3;

/// One frame's costs, or the medians of several.
#[derive(Clone, Copy)]
pub struct Costs {
    /// The time until the batch was complete.
    pub fill: Duration,
    /// The time until the frame was ready to submit.
    pub cpu: Duration,
    /// The time until the GPU was idle or, when frames overlap, had finished the previous frame.
    pub total: Duration,
    /// The time of the screen's render pass on the device, if the device supports timestamps.
    pub device: Option<Duration>,
    pub stats: Stats,
}

/// Leaves the last frame in `image`.
pub fn measure(
    args: &BenchArgs,
    gpu: &Gpu,
    image: &Offscreen,
    runner: &mut Runner,
    workload: &mut dyn Workload,
) -> Result<Costs> {
    let began = Instant::now();
    let mut timer = DeviceTimer::new(gpu);
    let mut samples = Vec::new();
    let mut previous = None;
    // Each frame starts where the last one ended, so no wait for the device can fall between two samples.
    let mut start = Instant::now();
    for frame in 0..WARM_UP_FRAMES + args.frames {
        runner.fill(workload, frame);
        let fill = start.elapsed();
        let timestamps = timer.as_mut().and_then(DeviceTimer::next_pair);
        let (commands, stats) = runner.record(workload, &gpu.device, &gpu.queue, image.view(), timestamps)?;
        let cpu = start.elapsed();
        let submission = gpu.queue.submit([commands]);
        match submission_to_wait_for(args, &mut previous, submission) {
            Some(submission) => gpu.wait_for(submission)?,
            None => gpu.wait()?,
        }
        let end = Instant::now();
        samples.push(Costs { fill, cpu, total: end - start, device: None, stats });
        start = end;
    }
    let mut costs = medians(&samples[WARM_UP_FRAMES..]);
    if let Some(timer) = timer {
        let time = median(timer.read(gpu)?.into_iter().skip(WARM_UP_FRAMES));
        // A driver that draws nothing reports arbitrary timestamps.
        costs.device = (!time.is_zero() && time < began.elapsed()).then_some(time);
    }
    Ok(costs)
}

/// Stores the `latest` submission, and with `--overlap` returns the one before. `None` means wait for an idle GPU.
fn submission_to_wait_for<S>(args: &BenchArgs, previous: &mut Option<S>, latest: S) -> Option<S> {
    previous.replace(latest).filter(|_| args.overlap)
}

fn median<T: Ord + Copy>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values[values.len() / 2]
}

fn medians(samples: &[Costs]) -> Costs {
    let mut stats = Stats::default();
    stats.draws = median(samples.iter().map(|sample| sample.stats.draws));
    stats.uploaded_bytes = median(samples.iter().map(|sample| sample.stats.uploaded_bytes));
    Costs {
        fill: median(samples.iter().map(|sample| sample.fill)),
        cpu: median(samples.iter().map(|sample| sample.cpu)),
        total: median(samples.iter().map(|sample| sample.total)),
        device: None,
        stats,
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Args {
        #[command(flatten)]
        bench: BenchArgs,
    }

    /// From outside, `--overlap` changes only timings.
    #[test]
    fn overlap_waits_for_the_previous_frame_only() {
        let waits = |arguments: &str| {
            let args = Args::parse_from(arguments.split(' ')).bench;
            let mut previous = None;
            [0, 1, 2].map(|frame| submission_to_wait_for(&args, &mut previous, frame))
        };
        assert_eq!(waits("bench crowd"), [None; 3]);
        assert_eq!(waits("bench crowd --overlap"), [None, Some(0), Some(1)]);
    }
}
