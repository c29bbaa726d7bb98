//! The command `info`.

use std::collections::BTreeSet;
use std::time::Duration;

use kineograph::{Clip, Direction, Frame, Repeat, Result, Sheet, Skeleton};
use serde_json::{Value, json};

use crate::catalogue::{self, Entry};
use crate::console::{self, printable};
use crate::source::Source;

/// A summary lists no more runs of frames, or sizes, than this.
const MOST_LISTED: usize = 4;

#[derive(Debug, clap::Args)]
pub struct InfoArgs {
    /// Print everything, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: &InfoArgs) -> Result<()> {
    let sheet = args.source.open()?;
    if args.json {
        return console::json(&to_json(&sheet));
    }
    summary(&args.source.name(), &sheet).iter().try_for_each(|line| console::result(printable(line.trim_end())))
}

fn direction(clip: &Clip<usize>) -> &'static str {
    match clip.direction() {
        Direction::Forward => "forward",
        Direction::Reverse => "reverse",
        Direction::PingPong => "pingpong",
        Direction::PingPongReverse => "pingpong_reverse",
    }
}

fn passes(clip: &Clip<usize>) -> Option<u32> {
    if let Repeat::Times(passes) = clip.repeat() { Some(passes) } else { None }
}

/// Its direction and repeat count, in words.
pub fn manner(clip: &Clip<usize>) -> String {
    match passes(clip) {
        None => format!("{}, forever", direction(clip)),
        Some(1) => format!("{}, once", direction(clip)),
        Some(passes) => format!("{}, {passes} passes", direction(clip)),
    }
}

/// To a tenth.
pub fn milliseconds(duration: Duration) -> f64 {
    (duration.as_secs_f64() * 10_000.0).round() / 10.0
}

fn to_json(sheet: &Sheet) -> Value {
    let exact_ms = |duration: &Duration| match duration.as_nanos() {
        nanos if nanos % 1_000_000 == 0 => json!((nanos / 1_000_000) as u64),
        nanos => json!(nanos as f64 / 1e6),
    };
    let frame = |frame: &Frame| {
        let mut entry = json!({"name": frame.name, "width": frame.image.width(), "height": frame.image.height()});
        if let Some(pivot) = frame.pivot {
            entry["pivot"] = json!({"x": pivot.x, "y": pivot.y});
        }
        if !frame.rects.is_empty() {
            let rects = frame.rects.iter().map(|(name, rect)| {
                json!({"name": name, "x": rect.min.x, "y": rect.min.y, "width": rect.size().x, "height": rect.size().y})
            });
            entry["rects"] = rects.collect();
        }
        entry
    };
    let clip = |Entry { name, clip, motion }: Entry| {
        let mut entry = json!({
            "name": name,
            "length_ms": exact_ms(&clip.durations().iter().sum()),
            "direction": direction(&clip),
            "repeat": passes(&clip),
            "markers": clip.markers().iter().map(|(frame, name)| json!({"frame": frame, "name": **name})).collect::<Value>(),
        });
        if motion.is_none() {
            entry["frames"] = json!(clip.frames());
            entry["durations_ms"] = clip.durations().iter().map(exact_ms).collect();
        }
        entry
    };
    let skeleton = |(name, skeleton): (&str, &Skeleton<usize>)| {
        let slot = |name| {
            let attachments: Value = skeleton.attachments(name).into_iter().flatten().collect();
            json!({"name": name, "attachments": attachments})
        };
        let (bones, iks): (Value, Value) = (skeleton.bones().collect(), skeleton.iks().collect());
        json!({"name": name, "bones": bones, "slots": skeleton.slots().map(slot).collect::<Value>(), "iks": iks})
    };
    json!({
        "format": sheet.format(),
        "frames": sheet.frames().iter().map(frame).collect::<Value>(),
        "clips": catalogue::entries(sheet).into_iter().map(clip).collect::<Value>(),
        "skeletons": sheet.skeletons().map(skeleton).collect::<Value>(),
        "layers": sheet.layers(),
        "warnings": sheet.warnings(),
    })
}

fn summary(name: &str, sheet: &Sheet) -> Vec<String> {
    let frames = sheet.frames();
    let sizes: BTreeSet<(u32, u32)> = frames.iter().map(|frame| frame.image.dimensions()).collect();
    let sizes = abridged(sizes.iter().rev().map(|(width, height)| format!("{width}x{height}")));
    let mebibytes = frames.iter().map(|frame| frame.image.len()).sum::<usize>() as f64 / f64::from(1 << 20);
    let count = if frames.len() == 1 { "1 frame".to_owned() } else { format!("{} frames", frames.len()) };
    let mut lines = vec![format!("{name} ({}): {count} of {sizes}; {mebibytes:.2} MiB decoded", sheet.format())];
    let areas: BTreeSet<&str> = frames.iter().flat_map(|frame| &frame.rects).map(|(name, _)| name.as_str()).collect();
    let pivots = frames.iter().filter(|frame| frame.pivot.is_some()).count();
    let skeleton = |(name, skeleton): (&str, &Skeleton<usize>)| {
        format!("{name} (bones: {}, slots: {})", skeleton.bones().len(), skeleton.slots().len())
    };
    let extras = [
        ("skeletons", sheet.skeletons().map(skeleton).collect::<Vec<_>>().join(", ")),
        ("layers", sheet.layers().join(", ")),
        ("areas", Vec::from_iter(areas).join(", ")),
        ("pivots", if pivots > 0 { format!("on {pivots} of {count}") } else { String::new() }),
    ];
    lines.extend(extras.iter().filter(|(_, list)| !list.is_empty()).map(|(what, list)| format!("{what}: {list}")));
    lines.push(String::new());

    let mut rows = vec![["clip", "frames", "each", "length", "plays", "markers"].map(str::to_owned)];
    let entries = catalogue::entries(sheet);
    rows.extend(entries.iter().map(|entry| row(&entry.name, &entry.clip)));
    let columns = if entries.iter().any(|entry| !entry.clip.markers().is_empty()) { 6 } else { 5 };
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: Vec<usize> = (0..columns).map(width).collect();
    lines.extend(
        rows.iter().map(|row| row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect()),
    );
    lines
}

fn row(name: &str, clip: &Clip<usize>) -> [String; 6] {
    let runs = clip.frames().chunk_by(|frame, next| frame + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let durations = || clip.durations().iter().copied();
    let each = match [durations().min(), durations().max()].map(|duration| milliseconds(duration.unwrap_or_default())) {
        [shortest, longest] if shortest == longest => format!("{shortest} ms"),
        [shortest, longest] => format!("{shortest}-{longest} ms"),
    };
    let markers = abridged(clip.markers().iter().map(|(frame, name)| format!("{name} at {frame}")));
    [name.to_owned(), abridged(runs), each, format!("{} ms", milliseconds(durations().sum())), manner(clip), markers]
}

fn abridged(mut items: impl Iterator<Item = String>) -> String {
    let listed = items.by_ref().take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
