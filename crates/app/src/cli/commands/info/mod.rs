//! The command `info`.

mod map;

use std::collections::BTreeSet;
use std::time::Duration;

use kineograph::sheet::{LazyImage, LazySheet};
use kineograph::{Clip, Frame, Result, Skeleton};
use serde_json::{Value, json};

use crate::cli::source_flags::SourceFlags;
use crate::cli::{inputs, json};
use crate::content::{Animation, animation, decoded_bytes};
use crate::text::{self, count_of, passes, play_mode, printable, rounded_ms};
use kineograph_demos::cli::console;

/// The most frame ranges, sizes or markers that the summary lists before "and N more".
const MAX_LISTED: usize = 4;

#[derive(Debug, clap::Args)]
pub struct InfoArgs {
    /// Print everything, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceFlags,
}

pub fn run(args: &InfoArgs) -> Result<()> {
    let source = args.source.source();
    let sheet = inputs::open(&source)?;
    let hint = source.grid_hint(&sheet).map(|hint| format!("{hint}; --grid auto cuts it"));
    if args.json {
        return json::print(&to_json(&sheet, hint));
    }
    for line in summary(&source.name(), &sheet, hint) {
        console::result(printable(line.trim_end()))?;
    }
    Ok(())
}

fn to_json(sheet: &LazySheet, hint: Option<String>) -> Value {
    let exact_ms = |duration: &Duration| match duration.as_nanos() {
        // A clip takes at least 1 ns, so that value stands for zero.
        1 => json!(0),
        nanos if nanos % 1_000_000 == 0 => json!((nanos / 1_000_000) as u64),
        nanos => json!(nanos as f64 / 1e6),
    };
    let frame = |frame: &Frame<LazyImage>| {
        let (width, height) = frame.image.dimensions();
        let mut object = json!({"name": frame.name, "width": width, "height": height});
        if let Some(pivot) = frame.pivot {
            object["pivot"] = json!({"x": pivot.x, "y": pivot.y});
        }
        if !frame.rects.is_empty() {
            let rects = frame.rects.iter().map(|(name, rect)| {
                json!({"name": name, "x": rect.min.x, "y": rect.min.y, "width": rect.size().x, "height": rect.size().y})
            });
            object["rects"] = rects.collect();
        }
        object
    };
    let clip = |Animation { name, clip, motion }: Animation| {
        let mut object = json!({
            "name": name,
            "length_ms": exact_ms(&clip.durations().iter().sum()),
            "direction": clip.direction().name(),
            "repeat": passes(&clip),
            "markers": clip.markers().iter().map(|(frame, name)| json!({"frame": frame, "name": **name})).collect::<Value>(),
        });
        if motion.is_none() {
            object["frames"] = json!(clip.frames());
            object["durations_ms"] = clip.durations().iter().map(exact_ms).collect();
        }
        object
    };
    let skeleton = |(name, skeleton): (&str, &Skeleton<usize>)| {
        let slot = |name| {
            let attachments: Value = skeleton.attachments(name).into_iter().flatten().collect();
            json!({"name": name, "attachments": attachments})
        };
        let bones: Value = skeleton.bones().collect();
        let iks: Value = skeleton.iks().collect();
        json!({"name": name, "bones": bones, "slots": skeleton.slots().map(slot).collect::<Value>(), "iks": iks})
    };
    let mut all = json!({
        "format": sheet.format().name(),
        "frames": sheet.frames().iter().map(frame).collect::<Value>(),
        "clips": animation::list(sheet).into_iter().map(clip).collect::<Value>(),
        "skeletons": sheet.skeletons().map(skeleton).collect::<Value>(),
        "layers": layer_names(sheet),
        "warnings": sheet.warnings().iter().map(|warning| text::with_flags(warning)).collect::<Value>(),
    });
    if let Some(map) = sheet.map() {
        all["map"] = map::to_json(map);
    }
    if let Some(hint) = hint {
        all["hint"] = hint.into();
    }
    all
}

fn summary(name: &str, sheet: &LazySheet, hint: Option<String>) -> Vec<String> {
    if let Some(map) = sheet.map() {
        return map::summary(name, sheet.format().name(), map);
    }
    let frames = sheet.frames();
    let sizes: BTreeSet<(u32, u32)> = frames.iter().map(|frame| frame.image.dimensions()).collect();
    let sizes = short_list(sizes.iter().rev().map(|(width, height)| format!("{width}x{height}")));
    let mebibytes = decoded_bytes(sheet) as f64 / f64::from(1 << 20);
    let count = count_of(frames.len(), "frame");
    let mut lines = vec![format!("{name} ({}): {count} of {sizes}; {mebibytes:.2} MiB decoded", sheet.format())];
    let areas: BTreeSet<&str> = frames.iter().flat_map(|frame| &frame.rects).map(|(name, _)| name.as_str()).collect();
    let pivots = frames.iter().filter(|frame| frame.pivot.is_some()).count();
    let skeleton = |(name, skeleton): (&str, &Skeleton<usize>)| {
        format!("{name} (bones: {}, slots: {})", skeleton.bones().len(), skeleton.slots().len())
    };
    let extras = [
        ("skeletons", sheet.skeletons().map(skeleton).collect::<Vec<_>>().join(", ")),
        ("layers", layer_names(sheet).join(", ")),
        ("areas", areas.into_iter().collect::<Vec<_>>().join(", ")),
        ("pivots", if pivots > 0 { format!("on {pivots} of {count}") } else { String::new() }),
    ];
    for (label, list) in extras {
        if !list.is_empty() {
            lines.push(format!("{label}: {list}"));
        }
    }
    lines.extend(hint);
    lines.push(String::new());

    let mut rows = vec![["clip", "frames", "each", "length", "plays", "markers"].map(str::to_owned)];
    let animations = animation::list(sheet);
    rows.extend(animations.iter().map(|animation| row(&animation.name, &animation.clip)));
    let columns = if animations.iter().any(|animation| !animation.clip.markers().is_empty()) { 6 } else { 5 };
    let width = |column: usize| rows.iter().map(|row| text::columns(&row[column])).max().unwrap_or(0).min(60);
    let widths: Vec<usize> = (0..columns).map(width).collect();
    let padded =
        |(cell, width): (&String, &usize)| format!("{cell}{}  ", " ".repeat(width.saturating_sub(text::columns(cell))));
    lines.extend(rows.iter().map(|row| row.iter().zip(&widths).map(padded).collect()));
    lines
}

fn row(name: &str, clip: &Clip<usize>) -> [String; 6] {
    let runs = clip.frames().chunk_by(|frame, next| frame + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let durations = || clip.durations().iter().copied();
    let each = match [durations().min(), durations().max()].map(|duration| rounded_ms(duration.unwrap_or_default())) {
        [shortest, longest] if shortest == longest => format!("{shortest} ms"),
        [shortest, longest] => format!("{shortest}-{longest} ms"),
    };
    let markers = short_list(clip.markers().iter().map(|(frame, name)| format!("{name} at {frame}")));
    [name.to_owned(), short_list(runs), each, format!("{} ms", rounded_ms(durations().sum())), play_mode(clip), markers]
}

fn short_list(mut items: impl Iterator<Item = String>) -> String {
    let listed = items.by_ref().take(MAX_LISTED).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

fn layer_names(sheet: &LazySheet) -> Vec<&str> {
    sheet.layers().iter().map(|layer| layer.name.as_str()).collect()
}
