//! The times of a video's frames. They come from the list of its packets, so nothing is decoded.

use std::io::BufRead;
use std::time::Duration;

use super::ffmpeg::{Input, Running};
use crate::error::Cause;
use crate::sheet::{DEFAULT_DURATION, check_count};

/// ffmpeg's flags of a packet. It prints them only if they are not just `KEYFRAME`.
const KEYFRAME: u32 = 1;
const DISCARDED: u32 = 4;
const NO_TIME: i64 = i64::MIN;

pub(super) struct Index {
    pub codec: String,
    /// The numerator and the denominator of a tick's length in seconds.
    tick: (i128, i128),
    /// When each frame starts, in ticks and in order.
    pub starts: Vec<i64>,
    last_length: i64,
    /// The frames that decoding can start at.
    keyframes: Vec<usize>,
    pub complaint: Option<String>,
}

struct Packet {
    start: i64,
    length: i64,
    flags: u32,
}

impl Packet {
    /// A line such as `0, -1024, 0, 512, 3021, 0x1a2b3c4d, F=0x0`: its stream, its decoding time, its time and its length.
    fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.split(',').map(str::trim).collect();
        let number = |index: usize| fields.get(index)?.parse::<i64>().ok();
        let flags = fields.iter().find_map(|field| u32::from_str_radix(field.strip_prefix("F=0x")?, 16).ok());
        let start = number(2).filter(|time| *time != NO_TIME).or(number(1))?;
        Some(Self { start, length: number(3)?, flags: flags.unwrap_or(KEYFRAME) })
    }
}

/// The seconds in the track's tag, such as `DURATION=00:01:02.500000000`.
fn stated_end(input: &Input) -> Option<f64> {
    let mut running = Running::start(input, "", "-map_metadata 0:s:V:0 -c copy -frames:v 1 -f ffmetadata").ok()?;
    let tag = (&mut running.output).lines().map_while(Result::ok).find(|line| line.starts_with("DURATION="))?;
    tag.split(['=', ':']).skip(1).try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))
}

impl Index {
    pub fn read(input: &Input) -> Result<Self, Cause> {
        let mut running = Running::start(input, "", "-c copy -f framecrc")?;
        let mut codec = String::new();
        let mut tick = None;
        let mut packets = Vec::new();
        for line in (&mut running.output).lines() {
            let line = line?;
            if let Some((ticks, seconds)) = line.strip_prefix("#tb 0: ").and_then(|tick| tick.split_once('/')) {
                tick = ticks.parse::<u32>().ok().zip(seconds.parse::<u32>().ok().filter(|seconds| *seconds > 0));
            } else if let Some(name) = line.strip_prefix("#codec_id 0: ") {
                name.clone_into(&mut codec);
            }
            // A video that was trimmed without encoding it again keeps packets that are never shown.
            packets.extend(Packet::parse(&line).filter(|packet| packet.flags & DISCARDED == 0));
            check_count(packets.len())?;
        }
        packets.sort_by_key(|packet| packet.start);
        let (Some((ticks, seconds)), Some(last)) = (tick, packets.last()) else { return Err(running.failure()) };
        // Matroska states one length for all frames, so where they differ only the track's end tells that of the last.
        let is_uneven = packets
            .array_windows()
            .any(|[one, next]| next.start.abs_diff(one.start).abs_diff(one.length.unsigned_abs()) > 1);
        let end = if input.container == "matroska" && is_uneven { stated_end(input) } else { None };
        let until_end =
            end.map(|end| ((end * f64::from(seconds) / f64::from(ticks)).round() as i64).saturating_sub(last.start));
        Ok(Self {
            codec,
            tick: (ticks.into(), seconds.into()),
            starts: packets.iter().map(|packet| packet.start).collect(),
            last_length: until_end.filter(|length| *length > 0).unwrap_or(last.length),
            keyframes: (0..packets.len()).filter(|&index| packets[index].flags & KEYFRAME != 0).collect(),
            complaint: running.complaint(),
        })
    }

    fn nanoseconds(&self, ticks: i128) -> i128 {
        ticks.saturating_mul(self.tick.0 * 1_000_000_000) / self.tick.1
    }

    pub fn durations(&self) -> Vec<Duration> {
        let between = |start: i128, end: i128| {
            Duration::from_nanos(
                self.nanoseconds(end).saturating_sub(self.nanoseconds(start)).clamp(0, u64::MAX.into()) as u64,
            )
        };
        let mut durations: Vec<_> =
            self.starts.array_windows().map(|&[start, end]| between(start.into(), end.into())).collect();
        let start = self.starts.last().map_or(0, |&start| i128::from(start));
        let stated = Some(between(start, start + i128::from(self.last_length))).filter(|length| !length.is_zero());
        durations.push(stated.or(durations.last().copied()).unwrap_or(DEFAULT_DURATION));
        durations
    }

    pub fn keyframe_before(&self, frame: usize) -> usize {
        self.keyframes[..self.keyframes.partition_point(|keyframe| *keyframe <= frame)].last().copied().unwrap_or(0)
    }

    /// The time in seconds between a frame's start and that of the one before it, if there is one. Rounding cannot move it
    /// past either.
    pub fn time_before(&self, frame: usize) -> Option<f64> {
        let [before, own] = [frame.checked_sub(1)?, frame].map(|frame| self.nanoseconds(self.starts[frame].into()));
        Some(before.midpoint(own) as f64 / 1e9)
    }
}
