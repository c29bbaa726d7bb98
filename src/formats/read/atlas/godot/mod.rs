//! Reads the `SpriteFrames` of Godot 3 and 4, from a `.tres` or from the nodes of a `.tscn`.

mod resources;
mod textures;

use std::collections::HashMap;
use std::time::Duration;

use image::RgbaImage;
use tscn::{SectionKind, Value};

use self::resources::{Resource, ResourceFile, Target};
use self::textures::Textures;
use super::page::cut;
use crate::anim::{Clip, Direction, Repeat, Timing};
use crate::error::{Cause, Result};
use crate::formats::files::InputFile;
use crate::formats::read::builder::{SheetBuilder, model_error};
use crate::formats::read::job::Job;
use crate::sheet::{LazyFrame, LazySheet};

const CLASS: &str = "SpriteFrames";
/// Godot's default frames a second.
const DEFAULT_SPEED: f64 = 5.0;

pub(super) fn read(job: &mut Job, file: &InputFile, text: &str) -> Result<LazySheet> {
    let mut textures = Textures::default();
    let (mut clips, all) = (Vec::new(), find_sprite_frames(file, text)?);
    for (node, resource) in &all {
        let resolved = textures.loader.resolve(job, resource.clone()).and_then(|target| match target {
            Target::Resource(resource) => Ok(resource),
            Target::File(other) => Err(other.error(Cause::unsupported("it is not a text resource; save it as .tres"))),
        });
        let Some(resource) = job.forgive(resolved)? else { continue };
        for animation in resource.property("animations").map_or(&[][..], items) {
            let name = entry(animation, "name").and_then(text_of).unwrap_or("default");
            let name = if all.len() > 1 { format!("{node}/{name}") } else { name.to_owned() };
            let clip = clip(job, &mut textures, &resource, animation, &name)?;
            let clip = clip
                .map(|clip| clip.map_err(|cause| resource.error(cause.prefixed(format!("the animation {name:?}: ")))));
            clips.extend(job.forgive(clip.transpose())?.flatten().map(|clip| (name, clip)));
        }
    }
    let mut by_page = cut(job, &mut textures.pages)?.into_iter();
    let pages = textures.pages.iter().map(|page| by_page.by_ref().take(page.regions.len()).collect());
    let pages: Vec<Vec<LazyFrame>> = pages.collect();
    if pages.is_empty() {
        return Err(job.nothing_usable(file));
    }
    let empty = || LazyFrame::of("empty", RgbaImage::new(1, 1).into());
    let frames =
        textures.frames.iter().map(|place| place.map_or_else(empty, |(page, index)| pages[page][index].clone()));
    let mut builder = SheetBuilder::new("godot", frames.collect());
    // In the clip `all`, a frame lasts as long as it does in the first animation that shows it.
    for (frame, duration) in clips.iter().rev().flat_map(|(_, clip)| clip.frames().iter().zip(clip.durations())) {
        builder.durations[*frame] = *duration;
    }
    builder.timed = clips;
    builder.finish(job, file)
}

/// Each `SpriteFrames` of the file, with the name of the first node that uses it.
fn find_sprite_frames(file: &InputFile, text: &str) -> Result<Vec<(String, Resource)>> {
    let owner = ResourceFile::parse(file, text)?;
    let sections = || (0..owner.document.sections.len()).map(|section| Resource { owner: owner.clone(), section });
    let mut nodes = HashMap::new();
    for node in sections().filter(|node| node.section().kind == SectionKind::Node) {
        for used in node.section().props.iter().filter_map(|property| node.referenced(&property.value)) {
            nodes
                .entry(used.section)
                .or_insert_with(|| node.section().field_str("name").unwrap_or_default().to_owned());
        }
    }
    // The header has the type of the main resource too.
    let found = sections().skip(1).filter(|resource| resource.class() == CLASS);
    let found = Vec::from_iter(found.map(|it| (nodes.remove(&it.section).unwrap_or_else(|| CLASS.to_owned()), it)));
    if found.is_empty() {
        return Err(file.error(Cause::unsupported("it is a Godot file, but it has no SpriteFrames")));
    }
    Ok(found)
}

/// An animation's clip, or why it cannot be one. It is `None` if it has no frames, as `default` often does.
fn clip(
    job: &mut Job,
    textures: &mut Textures,
    resource: &Resource,
    animation: &Value,
    name: &str,
) -> Result<Option<Result<Clip<usize>, Cause>>> {
    let listed = entry(animation, "frames").map_or(&[][..], items);
    let stated = entry(animation, "speed").map_or(Some(DEFAULT_SPEED), Value::as_num).filter(|speed| *speed > 0.0);
    if stated.is_none() && listed.len() > 1 {
        job.warn(&resource.owner.file, format!("the animation {name:?} has no speed; it plays at {DEFAULT_SPEED} fps"));
    }
    let speed = stated.unwrap_or(DEFAULT_SPEED);
    let (mut frames, mut weights) = (Vec::new(), Vec::new());
    for (index, frame) in listed.iter().enumerate() {
        // Godot 3 lists textures. Godot 4 adds to each a duration, which counts in frames.
        let texture = entry(frame, "texture").unwrap_or(frame);
        frames.push(textures.frame(job, resource, texture, format!("{name:.256} {index}"))?);
        weights.push(entry(frame, "duration").and_then(Value::as_num).unwrap_or(1.0));
    }
    let duration = |weight: &f64| Duration::try_from_secs_f64(weight / speed).unwrap_or_default();
    let is_even = weights.iter().all(|weight| *weight == 1.0);
    let timing = if is_even { Timing::Rate(speed) } else { Timing::PerFrame(weights.iter().map(duration).collect()) };
    // Later versions of Godot 4 store a mode in place of a flag.
    let (direction, repeat) = match entry(animation, "loop") {
        Some(Value::Ident(flag)) if flag == "false" => (Direction::Forward, Repeat::ONCE),
        Some(Value::Num(0.0)) => (Direction::Forward, Repeat::ONCE),
        Some(Value::Num(2.0)) => (Direction::PingPong, Repeat::Forever),
        _ => (Direction::Forward, Repeat::Forever),
    };
    let clip = || Ok(Clip::new(frames, timing).map_err(model_error)?.with_direction(direction).with_repeat(repeat));
    Ok((!listed.is_empty()).then(clip))
}

fn items(value: &Value) -> &[Value] {
    if let Value::Array(items) | Value::TypedArray { items, .. } = value { items } else { &[] }
}

fn text_of(value: &Value) -> Option<&str> {
    if let Value::Str(text) | Value::Name(text) = value { Some(text) } else { None }
}

fn entry<'a>(dictionary: &'a Value, key: &str) -> Option<&'a Value> {
    let (Value::Dict(entries) | Value::TypedDict { entries, .. }) = dictionary else { return None };
    entries.iter().find(|(known, _)| text_of(known) == Some(key)).map(|(_, value)| value)
}
