//! Finds the animations of a scene's `AnimationPlayer`s, and the sprites whose pictures they change.

use std::collections::BTreeSet;
use std::rc::Rc;

use tscn::Value;

use super::loader::Target;
use super::nodes::{Look, Node, ROOT, Scenes, Tree, frames_of};
use super::resources::{Resource, ResourceFile};
use super::tracks::Track;
use super::values;
use crate::error::{Cause, ErrorKind, Result};
use crate::read::job::Job;

/// The properties that choose a sprite's picture.
pub(super) const PICTURE_PROPERTIES: [&str; 4] = ["frame", "frame_coords", "region_rect", "texture"];
/// The editor applies this animation before it saves. It is not meant to be played.
const RESET: &str = "RESET";

/// One animation's tracks on one sprite.
pub(super) struct Played {
    pub name: String,
    pub player: String,
    pub animation: Resource,
    pub speed: f64,
    /// The sprite's path as the tracks have it.
    pub target: String,
    pub node: Node,
    pub look: Look,
    /// Its `SpriteFrames`, if it is an `AnimatedSprite`.
    pub sprite_frames: Option<Resource>,
}

fn lists_animations(key: &str) -> bool {
    key.starts_with("anims/") || key == "libraries" || key.starts_with("libraries/")
}

pub(super) fn find(job: &mut Job, scenes: &mut Scenes<'_>, scene: &Rc<ResourceFile>) -> Result<Vec<Played>> {
    let tree = scenes.tree(scene);
    let players =
        scenes.paths(job, &tree, |node| node.section().props.iter().any(|property| lists_animations(&property.key)))?;
    let mut found = Vec::new();
    for path in players {
        let player = scenes.node(job, &tree, &path)?;
        let root = player.setter_of("root_node").and_then(|section| values::node_path(section.property("root_node")?));
        let Some(root) = follow(&tree, &path, root.unwrap_or("..")) else { continue };
        let speed = ["speed_scale", "playback_speed"].into_iter().find_map(|key| player.read(job, key, values::number));
        let speed = speed.filter(|speed| *speed != 0.0).unwrap_or(1.0);
        for (name, animation) in animations(job, scenes, &player)? {
            job.reserve(64 * animation.section().props.len() as u64).map_err(|cause| scene.file.error(cause))?;
            let tracks = Track::all(&animation);
            let on_pictures = tracks.iter().filter(|track| PICTURE_PROPERTIES.contains(&track.property));
            let targets: BTreeSet<&str> = on_pictures.map(|track| track.node).collect();
            for &target in &targets {
                // Each sprite's clip goes through all the tracks.
                job.reserve(64 * tracks.len() as u64).map_err(|cause| scene.file.error(cause))?;
                let sprite_path = follow(&tree, &root, target).unwrap_or_default();
                let node = scenes.node(job, &tree, &sprite_path)?;
                if node.0.is_empty() {
                    job.warn(
                        &scene.file,
                        format!("the animation {name:?} is of the node {target:?}, which the scene lacks"),
                    );
                    continue;
                }
                let sprite_frames = match node.0.iter().find_map(frames_of) {
                    Some(frames) => resolve(job, scenes, frames)?,
                    None => None,
                };
                found.push(Played {
                    name: if targets.len() > 1 {
                        format!("{}/{name}", target.trim_start_matches('%'))
                    } else {
                        name.clone()
                    },
                    player: path.clone(),
                    animation: animation.clone(),
                    speed,
                    target: target.to_owned(),
                    look: tree.look_of(job, &node, &sprite_path),
                    node,
                    sprite_frames,
                });
            }
        }
    }
    Ok(found)
}

/// The path from the scene's root of the node that `relative` leads to.
fn follow(tree: &Tree, from: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<&str> = from.split('/').filter(|part| *part != ROOT).collect();
    for part in relative.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." {
            parts.pop()?;
        } else if let Some(unique) = part.strip_prefix('%') {
            parts = tree.paths.iter().find(|path| path.rsplit('/').next() == Some(unique))?.split('/').collect();
        } else {
            parts.push(part);
        }
    }
    Some(if parts.is_empty() { ROOT.to_owned() } else { parts.join("/") })
}

/// The resource that a reference stands for. One that cannot be read is left out with a warning.
fn resolve(job: &mut Job, scenes: &mut Scenes<'_>, resource: Resource) -> Result<Option<Resource>> {
    let resolved = scenes.loader.resolve(job, resource).and_then(|target| match target {
        Target::Resource(resource) => Ok(resource),
        Target::File(other) => Err(other.error(Cause::unsupported("it is not a text resource; save it as .tres"))),
    });
    match resolved {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            job.warnings.lose(error, "it is left out");
            Ok(None)
        }
        resolved => job.forgive(resolved),
    }
}

/// The entries of a dictionary of resources.
fn named_resources(owner: &Resource, dictionary: &Value) -> Vec<(String, Resource)> {
    let entries = values::entries(dictionary).iter();
    entries.filter_map(|(name, value)| Some((values::text(name)?.to_owned(), owner.referenced(value)?))).collect()
}

/// Godot 3 lists animations, and Godot 4 libraries of them, in one property or in one for each.
fn animations(job: &mut Job, scenes: &mut Scenes<'_>, player: &Node) -> Result<Vec<(String, Resource)>> {
    let mut listed = Vec::new();
    let mut libraries = Vec::new();
    for section in &player.0 {
        for property in section.section().props.iter().filter(|property| lists_animations(&property.key)) {
            match (property.key.split_once('/'), section.referenced(&property.value)) {
                (Some(("anims", name)), Some(animation)) => listed.push((name.to_owned(), animation)),
                (Some((_, name)), Some(library)) => libraries.push((name.to_owned(), library)),
                _ => libraries.extend(named_resources(section, &property.value)),
            }
        }
    }
    // A scene's own entries come first, and overrule those that it inherits.
    let mut seen = BTreeSet::new();
    for (prefix, library) in libraries.into_iter().filter(|(name, _)| seen.insert(name.clone())) {
        let Some(library) = resolve(job, scenes, library)? else { continue };
        for (name, animation) in
            library.property("_data").map(|data| named_resources(&library, data)).unwrap_or_default()
        {
            job.reserve((prefix.len() + name.len()) as u64 + 64).map_err(|cause| library.error(cause))?;
            listed.push((if prefix.is_empty() { name } else { format!("{prefix}/{name}") }, animation));
        }
    }
    let mut seen = BTreeSet::new();
    let mut animations = Vec::new();
    for (name, animation) in
        listed.into_iter().filter(|(name, _)| name.rsplit('/').next() != Some(RESET) && seen.insert(name.clone()))
    {
        animations.extend(resolve(job, scenes, animation)?.map(|animation| (name, animation)));
    }
    Ok(animations)
}
