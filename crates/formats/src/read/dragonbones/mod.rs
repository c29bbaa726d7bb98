//! Reads DragonBones JSON, versions 5.0 and 5.5: `x_ske.json`, with `x_tex.json` and its image beside it.
//!
//! The textures may also be in `x_texture.json`, in `texture.json`, in files that are numbered from `_0` or `_1`, or in
//! the skeleton's own file. They become the sheet's frames. Each armature becomes a skeleton, and each animation a
//! motion. The main armature comes first: one that shows something, is not nested, and has animations. An animation of
//! no frames lasts one nanosecond.
//!
//! | Read | Left out, with a warning that names it |
//! |---|---|
//! | Bones, skew, the three `inherit` flags; IK of one or two bones | Surfaces, paths, `inheritReflection`, longer IK |
//! | Images, meshes (weighted, shared, deformed) and nested armatures | Bounding boxes; skins besides the default |
//! | Normal, add, multiply and screen; colour multipliers | Other blend modes; colour offsets |
//! | Every timeline of 5.0 and 5.5, with easing, curves and turn counts | A timeline's own scale or offset; those of 5.6 |
//! | Actions that start an animation, in a nested armature or in their own | |
//! | The names of events and sounds, as markers | Their `ints`, `floats` and `strings`; timelines of missing parts |
//!
//! Where the format's description is silent or differs, DragonBones' own runtime is followed. A keyframe without
//! `tweenEasing` is a step. A curve is played as line segments, two more than it has frames. A nested armature plays
//! the animation of its parent's name, unless an action has chosen one.
//!
//! We differ from the runtime in four ways:
//!
//! - An action that starts another animation in its own armature is obeyed by `Puppet::advance`, and not by a seek. The
//!   viewer and `export` show one animation at a time.
//! - A nested armature whose slot has several keyframes restarts each time the animation loops.
//! - The last keyframe of an animation that plays twice or more tweens back to the first in the final loop too.
//! - IK with a partial weight is applied once. The runtime applies it again on every frame in which nothing else moves.
//!
//! For DragonBones' demos `dragon_boy`, `mecha_1406` and `effect`, our bones, vertices and corners are within 0.04
//! pixels of those of its JavaScript runtime 5.6.3, at ten times in each of their 14 animations.

mod animation;
mod armature;
mod display;
mod parts;
mod reader;
mod values;

use std::collections::{BTreeSet, HashMap, HashSet};

use self::reader::{MAX_NAME_BYTES, Reader};
use super::atlas::dragonbones as textures;
use super::builder::SheetBuilder;
use super::foreign::SPINE_UNSUPPORTED;
use super::job::Job;
use super::text::{Value, json};
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::names::{UniqueNames, split_extension};
use crate::sheet::{Format, LazySheet};
use crate::skeleton::Skeleton;

/// The most keys of one JSON object.
const MAX_KEYS: usize = 64;

pub(super) fn read(job: &mut Job, file: &InputFile) -> Result<LazySheet> {
    let file_error = |cause: Cause| file.error(cause);
    let root = json::parse(&job.read_text(file)?).map_err(file_error)?;
    if textures::is_spine(&root) {
        return Err(file.error(Cause::unsupported(SPINE_UNSUPPORTED)));
    }
    check_sizes(&root).map_err(file_error)?;
    check_version(job, file, &root).map_err(file_error)?;
    let armatures = root.list("armature");
    if armatures.is_empty() {
        return Err(file.error(Cause::corrupt("it has no armatures")));
    }
    let atlases = find_atlases(job, file, &root)?;
    let embedded = root.get("textureAtlas").map(|all| all.read("").unwrap_or(std::slice::from_ref(all)));
    let embedded = embedded.unwrap_or_default().iter().map(|atlas| (file, atlas));
    let (frames, textures) = textures::cut(job, embedded.chain(atlases.iter().map(|(file, root)| (file, root))))?;

    let mut names = UniqueNames::default();
    let name = |armature: &Value| names.claim(&armature.optional::<String>("name").unwrap_or_default());
    let names: Vec<String> = armatures.iter().map(name).collect();
    let mut reader = Reader {
        rate: root.optional("frameRate").filter(|rate| *rate > 0.0).unwrap_or(24.0),
        sources: names.iter().map(String::as_str).zip(armatures).collect(),
        job,
        file,
        nested: HashSet::new(),
        textures,
        built: HashMap::new(),
        defaults: HashMap::new(),
        in_progress: Vec::new(),
        unsupported: BTreeSet::new(),
    };
    let mut skeletons = Vec::new();
    for (name, source) in names.iter().zip(armatures) {
        let skeleton = reader.skeleton(name);
        if let Some(skeleton) = reader.forgive(skeleton).map_err(file_error)? {
            skeletons.push((name.clone(), skeleton, source));
        }
    }
    let Reader { nested, unsupported, .. } = reader;
    if skeletons.is_empty() {
        return Err(job.nothing_usable(file));
    }
    let main = main_armature(&skeletons, &nested, root.hint("name"));
    skeletons[..=main].rotate_right(1);
    for feature in unsupported {
        job.warn(file, format!("{feature} is not supported, and is left out"));
    }
    job.warn_of_mistyped(file, &root);
    let mut sheet = SheetBuilder::new(Format::DragonBones, frames).finish(job, file)?;
    sheet.extras.skeletons = skeletons.into_iter().map(|(name, skeleton, _)| (name, skeleton)).collect();
    Ok(sheet)
}

/// The index of the file's main armature. The editor also saves its empty default armature, and one for every prop.
fn main_armature(
    skeletons: &[(String, Skeleton<usize>, &Value)],
    nested: &HashSet<String>,
    file_name: Option<&str>,
) -> usize {
    let rank = |(name, skeleton, source): &(String, Skeleton<usize>, &Value)| {
        let shows_anything = skeleton.slots().any(|slot| skeleton.attachments(slot).is_ok_and(|all| all.len() > 0));
        (shows_anything, !nested.contains(name), !source.list("animation").is_empty(), Some(&**name) == file_name)
    };
    let best = skeletons.iter().map(rank).max();
    let candidates = || {
        let ranked_best = skeletons.iter().enumerate().filter(|(_, entry)| Some(rank(entry)) == best);
        ranked_best.map(|(index, (_, skeleton, _))| (index, skeleton.size()))
    };
    // Among equals the file's order decides, unless the first is as small as a prop.
    let largest = candidates().map(|(_, size)| size).max().unwrap_or(0);
    candidates().find(|(_, size)| 2 * size >= largest).map_or(0, |(index, _)| index)
}

/// Limits the length of names, which are copied for each use, and the keys of objects, which are searched linearly.
fn check_sizes(json: &Value) -> Result<(), Cause> {
    match json {
        Value::Text(text) if text.len() > MAX_NAME_BYTES => {
            Err(Cause::past_limit(format!("the name {json} is longer than the limit of {MAX_NAME_BYTES} bytes")))
        }
        Value::Object(entries) if entries.len() > MAX_KEYS => {
            Err(Cause::past_limit(format!("an object has {} keys, over the limit of {MAX_KEYS}", entries.len())))
        }
        Value::Object(entries) => {
            let is_unread =
                |key: &str| ["userData", "strings", "data"].iter().any(|name| key.eq_ignore_ascii_case(name));
            entries.iter().filter(|entry| !is_unread(&entry.key)).try_for_each(|entry| check_sizes(&entry.value))
        }
        Value::List(items) => items.iter().try_for_each(check_sizes),
        _ => Ok(()),
    }
}

fn check_version(job: &mut Job, file: &InputFile, root: &Value) -> Result<(), Cause> {
    let version = root.hint::<f64>("compatibleVersion");
    match version.or(root.hint("version")) {
        None | Some(5.0 | 5.5) => {}
        // In these versions bones are positioned in the armature's space instead of their parent's.
        Some(old @ ..4.0) => {
            return Err(Cause::unsupported(format!("version {old:.1} is not supported; export it again as 5.5")));
        }
        Some(other) => job.warn(file, format!("version {other:.1} is not supported, and is read as 5.5")),
    }
    if root.optional("isGlobal") == Some(true) {
        return Err(Cause::unsupported("\"isGlobal\" places are not supported; export it again as 5.5"));
    }
    Ok(())
}

/// Finds `x_tex.json` or `x_texture.json`, where `x` is the file's name or the name stored in it. Several are numbered
/// from `_0` or `_1`.
fn find_atlases(job: &mut Job, file: &InputFile, root: &Value) -> Result<Vec<(InputFile, Value)>> {
    if root.get("textureAtlas").is_some() {
        return Ok(Vec::new());
    }
    let name = file.name();
    let stem = split_extension(&name).0;
    let is_whole_word = |at: &usize| !stem[at + "_ske".len()..].starts_with(char::is_alphabetic);
    let at = stem.to_ascii_lowercase().rfind("_ske").filter(is_whole_word).unwrap_or(stem.len());
    let short = stem.strip_suffix("_skeleton");
    // What follows `_ske` is the suffix of a copied file, such as " (1)".
    let suffix = stem.get(at + "_ske".len()..).unwrap_or_default();
    let stem = &stem[..at];
    let inner = root.hint::<String>("name").filter(|name| !name.contains(['/', '\\']));
    let mut stems = vec![(format!("{stem}_tex"), suffix), (format!("{stem}_tex"), "")];
    stems.extend(inner.map(|name| (format!("{name}_tex"), "")));
    stems.extend(short.into_iter().flat_map(|stem| ["tex", "texture"].map(|end| (format!("{stem}_{end}"), ""))));
    stems.extend([format!("{stem}_texture"), "texture".to_owned()].map(|stem| (stem, "")));
    stems.dedup();
    for (stem, suffix) in stems {
        let mut found = Vec::new();
        found.extend(job.locator.beside(file, &format!("{stem}{suffix}.json"))?);
        if found.is_empty() {
            for number in 0.. {
                match job.locator.beside(file, &format!("{stem}_{number}{suffix}.json"))? {
                    None if number > 0 => break,
                    next => found.extend(next),
                }
            }
        }
        if !found.is_empty() {
            let parse = |atlas: InputFile| {
                let root = json::parse(&job.read_text(&atlas)?).map_err(|cause| atlas.error(cause))?;
                Ok((atlas, root))
            };
            return found.into_iter().map(parse).collect();
        }
    }
    let missing = Cause::not_found(format!("its textures are missing: put {stem}_tex.json and its image beside it"));
    Err(file.error(job.locator.refusal(&format!("{stem}_tex.json")).unwrap_or(missing)))
}
