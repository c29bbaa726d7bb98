//! The nodes of a scene that play `SpriteFrames`, and what each of them changes.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use glam::{BVec2, Vec2, Vec4};
use tscn::{SectionKind, Value};

use super::loader::Loader;
use super::resources::{Resource, ResourceFile};
use super::values;
use crate::error::{Cause, ErrorKind, Result};
use crate::read::job::Job;

/// A scene may inherit from another, and a corrupt scene may inherit from itself.
const MAX_DEPTH: usize = 64;
/// The path of a scene's root node.
pub(super) const ROOT: &str = ".";

/// How a node shows its frames.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Look {
    /// It is negative to play backwards.
    pub speed_scale: f64,
    pub flip: BVec2,
    pub tint: Vec4,
    /// The node's origin is at this share of a frame's size, moved by `pivot_shift`.
    pub pivot_share: Vec2,
    pub pivot_shift: Vec2,
    /// The axes along which the node's offset counts the other way.
    is_mirrored: BVec2,
}

pub(super) type LookKey = (u32, [u32; 4], [[u32; 2]; 2]);

impl Look {
    pub const PLAIN: Self = Self {
        speed_scale: 1.0,
        flip: BVec2::FALSE,
        tint: Vec4::ONE,
        pivot_share: Vec2::splat(0.5),
        pivot_shift: Vec2::ZERO,
        is_mirrored: BVec2::FALSE,
    };

    pub fn mirrored(&self, shift: Vec2) -> Vec2 {
        Vec2::select(self.is_mirrored, Vec2::ZERO - shift, shift)
    }

    pub fn is_centred(&self) -> bool {
        self.pivot_share == Self::PLAIN.pivot_share && self.pivot_shift == Vec2::ZERO
    }

    /// Looks that produce the same frames have equal keys.
    pub fn key(&self) -> LookKey {
        let pivot = [self.pivot_share, self.pivot_shift].map(|point| point.to_array().map(f32::to_bits));
        (self.flip.bitmask(), self.tint.to_array().map(f32::to_bits), pivot)
    }
}

/// A node that plays a `SpriteFrames`.
pub(super) struct SpriteNode {
    pub name: String,
    /// Its path from the scene's root.
    pub path: String,
    /// The resource, which may be an external one.
    pub frames: Resource,
    pub look: Look,
}

/// A scene's nodes, in order and by their paths.
pub(super) struct Tree {
    pub paths: Vec<String>,
    sections: HashMap<String, Resource>,
}

impl Tree {
    fn of(scene: &Rc<ResourceFile>) -> Self {
        let mut tree = Self { paths: Vec::new(), sections: HashMap::new() };
        for node in scene.sections(SectionKind::Node) {
            let name = node.section().field_str("name").unwrap_or_default();
            let path = match node.section().field_str("parent") {
                None => ROOT.to_owned(),
                Some(ROOT) => name.to_owned(),
                Some(parent) => format!("{parent}/{name}"),
            };
            tree.paths.push(path.clone());
            tree.sections.insert(path, node);
        }
        tree
    }
}

/// A node's own path and those of the nodes above it, each with the node's path from there.
fn ancestors(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let between = path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
    let root = (path != ROOT).then_some((ROOT, path));
    std::iter::once((path, ROOT)).chain(between).chain(root)
}

/// A node's section, and then its sections in the scenes that it comes from, whose values it overrides.
pub(super) struct Node(pub Vec<Resource>);

impl Node {
    pub fn class(&self) -> Option<&str> {
        self.0.iter().find_map(|section| section.section().field_str("type"))
    }

    /// The section that decides a property.
    pub fn setter_of(&self, key: &str) -> Option<&Resource> {
        self.0.iter().find(|section| section.property(key).is_some())
    }

    /// A value of the wrong type is left out with a warning.
    pub fn read<T>(&self, job: &mut Job, key: &str, convert: fn(&Value) -> Option<T>) -> Option<T> {
        let value = self.setter_of(key)?.read(key, convert);
        value.unwrap_or_else(|error| {
            job.warnings.lose(error, "that value is left out");
            None
        })
    }
}

pub(super) struct Scenes<'a> {
    pub loader: &'a mut Loader,
    trees: HashMap<usize, Rc<Tree>>,
}

impl<'a> Scenes<'a> {
    pub fn new(loader: &'a mut Loader) -> Self {
        Self { loader, trees: HashMap::new() }
    }

    /// The scene's own sprites, and those that it inherits. Sprites inside instanced child scenes are not included.
    pub fn sprite_nodes(&mut self, job: &mut Job, scene: &Rc<ResourceFile>) -> Result<Vec<SpriteNode>> {
        let own = self.tree(scene);
        let mut sprites = Vec::new();
        for path in self.paths(job, &own, |section| frames_of(section).is_some())? {
            sprites.extend(self.sprite_node(job, &own, &path)?);
        }
        Ok(sprites)
    }

    /// The paths of the scene's own nodes and those that it inherits, for which any section is wanted.
    pub fn paths(
        &mut self,
        job: &mut Job,
        own: &Rc<Tree>,
        is_wanted: impl Fn(&Resource) -> bool,
    ) -> Result<Vec<String>> {
        let mut tree = Rc::clone(own);
        let mut paths = Vec::new();
        let mut seen = HashSet::new();
        for depth in 0.. {
            paths.extend(
                tree.paths
                    .iter()
                    .filter(|path| is_wanted(&tree.sections[*path]) && seen.insert((*path).clone()))
                    .cloned(),
            );
            let Some(root) = tree.sections.get(ROOT) else { break };
            let Some(base) = self.base_of(job, root, depth)? else { break };
            tree = base;
        }
        Ok(paths)
    }

    pub fn tree(&mut self, scene: &Rc<ResourceFile>) -> Rc<Tree> {
        Rc::clone(self.trees.entry(Rc::as_ptr(scene).addr()).or_insert_with(|| Rc::new(Tree::of(scene))))
    }

    /// The scene that a node is an instance of, if it is one and that can be read.
    fn base_of(&mut self, job: &mut Job, node: &Resource, depth: usize) -> Result<Option<Rc<Tree>>> {
        let Some(external) = node.section().field("instance").and_then(|field| node.referenced(&field.value)) else {
            return Ok(None);
        };
        if depth >= MAX_DEPTH {
            let message =
                format!("a scene is built on itself, or on over {MAX_DEPTH} others in turn, which is the limit");
            return Err(node.error(Cause::past_limit(message)));
        }
        match self.loader.scene(job, &external) {
            Ok(scene) => Ok(Some(self.tree(&scene))),
            Err(error) if error.kind().is_forgivable() || error.kind() == ErrorKind::NotFound => {
                job.warnings.lose(error, "the sprites and settings that come from it are left out");
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    pub fn node(&mut self, job: &mut Job, tree: &Rc<Tree>, path: &str) -> Result<Node> {
        let mut node = Node(Vec::new());
        let mut tree = Rc::clone(tree);
        let mut path = path.to_owned();
        for depth in 0.. {
            node.0.extend(tree.sections.get(&path).cloned());
            // Only the scene that first defines a node states its type.
            if node.class().is_some() {
                break;
            }
            let instance = ancestors(&path).find_map(|(ancestor, below)| {
                let section =
                    tree.sections.get(ancestor).filter(|above| above.section().field("instance").is_some())?;
                Some((section.clone(), below.to_owned()))
            });
            let Some((instance, below)) = instance else { break };
            let Some(base) = self.base_of(job, &instance, depth)? else { break };
            tree = base;
            path = below;
        }
        Ok(node)
    }

    fn sprite_node(&mut self, job: &mut Job, tree: &Rc<Tree>, path: &str) -> Result<Option<SpriteNode>> {
        let node = self.node(job, tree, path)?;
        let Some(frames) = node.0.iter().find_map(frames_of) else { return Ok(None) };
        let name = node.0[0].section().field_str("name").unwrap_or_default().to_owned();
        // A script may keep frames in a node of any kind.
        let is_sprite = node.class().is_none_or(|class| class.starts_with("AnimatedSprite"));
        let look = if is_sprite { tree.look_of(job, &node, path) } else { Look::PLAIN };
        Ok(Some(SpriteNode { name, path: path.to_owned(), frames, look }))
    }
}

impl Tree {
    /// How a sprite shows its frames, with the tints of the nodes above it.
    pub fn look_of(&self, job: &mut Job, node: &Node, path: &str) -> Look {
        let name = node.0[0].section().field_str("name").unwrap_or_default();
        let mut look = own_look(job, node, name);
        for (ancestor, _) in ancestors(path).skip(1) {
            let above = Node(self.sections.get(ancestor).cloned().into_iter().collect());
            look.tint *= above.read(job, "modulate", values::vector).map_or(Vec4::ONE, Vec4::from);
        }
        if look.tint.w <= 0.0 {
            job.warn(
                &node.0[0].owner.file,
                format!("the node {name:?} is faded out entirely; its frames are shown anyway"),
            );
            look.tint.w = 1.0;
        }
        look
    }
}

/// The `SpriteFrames` that a node's section sets. A sprite's own property comes before any of a script.
pub(super) fn frames_of(node: &Resource) -> Option<Resource> {
    let own = ["sprite_frames", "frames"].into_iter().filter_map(|key| node.property(key));
    let values = own.chain(node.section().props.iter().map(|property| &property.value));
    values.filter_map(|value| node.referenced(value)).find(|resource| resource.class() == "SpriteFrames")
}

fn own_look(job: &mut Job, node: &Node, name: &str) -> Look {
    let file = &node.0[0].owner.file;
    let mut look = Look::PLAIN;
    match node.read(job, "speed_scale", values::number) {
        Some(0.0) => job.warn(file, format!("the node {name:?} has a speed_scale of 0; it plays at the normal speed")),
        Some(scale) => look.speed_scale = scale,
        None => {}
    }
    look.flip = ["flip_h", "flip_v"].map(|key| node.read(job, key, values::flag).unwrap_or(false)).into();
    for key in ["modulate", "self_modulate"] {
        look.tint *= node.read(job, key, values::vector).map_or(Vec4::ONE, Vec4::from);
    }

    // A flip mirrors the picture within its rectangle, so it leaves the origin where it is.
    if node.read(job, "centered", values::flag) == Some(false) {
        look.pivot_share = Vec2::ZERO;
    }
    look.pivot_shift = Vec2::ZERO - node.read(job, "offset", values::vector).map_or(Vec2::ZERO, Vec2::from);
    // A negative scale mirrors the picture about the origin. In 3D, y goes up.
    let scale =
        node.read(job, "scale", |value| values::numbers(value)?.first_chunk().copied()).map_or(Vec2::ONE, Vec2::from);
    let mirrored = scale.cmplt(Vec2::ZERO);
    let is_3d = node.class().is_some_and(|class| class.ends_with("3D"));
    look.is_mirrored = mirrored ^ BVec2::new(false, is_3d);
    look.flip ^= mirrored;
    look.pivot_share = Vec2::select(look.is_mirrored, 1.0 - look.pivot_share, look.pivot_share);
    look.pivot_shift = look.mirrored(look.pivot_shift);

    let is_set = |key: &&str| {
        let value = node.setter_of(key).and_then(|section| section.property(key));
        value.is_some_and(|value| !values::is_null(value) && values::number(value) != Some(0.0))
    };
    let mut unapplied: Vec<_> =
        ["material", "material_override", "rotation", "skew"].into_iter().filter(is_set).collect();
    if (scale.x.abs() - scale.y.abs()).abs() > 0.01 * scale.x.abs() {
        unapplied.push("uneven scale");
    }
    if !unapplied.is_empty() {
        job.warn(file, format!("the frames of the node {name:?} are read without its {}", unapplied.join(" and ")));
    }
    look
}
