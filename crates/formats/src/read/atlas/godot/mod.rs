//! Reads the `SpriteFrames` and `AnimationPlayer`s of Godot 3 and 4, from a `.tres` or a `.tscn`, or a lone texture.
//!
//! # `SpriteFrames`
//!
//! Each animation is a clip, with its speed, its frames' durations and its looping. A scene with several has clips such
//! as `Player/run`, after their nodes or else their files. A scene also has the sprites of a scene that it inherits
//! from.
//!
//! | A node's | Becomes |
//! |---|---|
//! | `speed_scale` | The clip's timing. A negative one reverses it |
//! | `flip_h`, `flip_v`, a negative `scale`, `modulate`, `self_modulate` | The frames' pixels |
//! | `offset`, `centered` | The pivot, unless every node is simply centred |
//! | `material`, `rotation`, `skew`, an uneven `scale` | A warning |
//!
//! # Textures
//!
//! | Texture | Read as |
//! |---|---|
//! | An image file, or its imported copy | The image. An import setting that changes it gives a warning |
//! | `AtlasTexture` | Its region and margin, of any other texture |
//! | `CanvasTexture`, `ProxyTexture` | Its diffuse or base texture |
//! | `ImageTexture`, `PortableCompressedTexture2D` | The embedded image, if that is 8-bit, lossless or lossy WebP |
//! | Gradients | Drawn, unless they are cubic, conic or in another colour space |
//! | `AnimatedTexture` | A clip if it is the opened file. Within a frame, its first picture and a warning |
//! | `PlaceholderTexture2D` | A transparent frame of its size |
//! | Any other, or a missing one | A transparent frame, with a warning |
//!
//! A file is found by its `uid`, even if it has moved, and otherwise by its path. A `res://` path starts at the nearest
//! folder above that has `project.godot`. Without one, it starts at the nearest that has the file.
//!
//! # `AnimationPlayer`
//!
//! An animation is a clip if it changes a sprite's `frame`, `frame_coords`, `region_rect` or `texture`. If it changes
//! several sprites, each has a clip such as `Body/run`. `RESET` is left out.
//!
//! - Keys may be stepped, linear or cubic, with their easing. An interpolated number is rounded as in Godot 4.2 and
//!   later, or cut off in a file of Godot 3.
//! - Tracks of `hframes`, `vframes`, `animation`, `region_enabled`, `flip_h`, `flip_v`, `offset` and `visible` change
//!   the frames' pixels and pivots. A track of any other property of the sprite gives a warning.
//! - A method call becomes a marker of the method's name.

mod animations;
mod frames;
mod loader;
mod nodes;
mod played;
mod players;
mod resources;
mod textures;
mod tracks;
mod tween;
mod values;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use tscn::SectionKind;

use self::animations::Animation;
use self::frames::Frames;
use self::loader::{Loader, Target};
use self::nodes::{Look, Scenes, SpriteNode};
use self::players::Played;
use self::resources::{Resource, ResourceFile};
use self::textures::Textures;
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::names::split_extension;
use crate::read::builder::SheetBuilder;
use crate::read::job::Job;
use crate::sheet::{Format, LazySheet, check_count};

const SPRITE_FRAMES: &str = "SpriteFrames";
const ANIMATED_TEXTURE: &str = "AnimatedTexture";

pub(super) fn read(job: &mut Job, file: &InputFile, text: &str) -> Result<LazySheet> {
    let document = ResourceFile::parse(file, text)?;
    let mut textures = Textures::default();
    let sprites = find_sprites(job, &mut textures.loader, &document)?;
    let played = players::find(job, &mut Scenes::new(&mut textures.loader), &document)?;
    // Godot centres a sprite by default, which is the same as having no pivot.
    let has_pivots = sprites.iter().any(|sprite| !sprite.look.is_centred()) || played.iter().any(Played::moves_pivot);
    let mut frames = Frames::new(textures, has_pivots);
    if sprites.is_empty() && played.is_empty() {
        add_lone_texture(job, &mut frames, &document)?;
    }
    let mut clips = Vec::new();
    let mut entries = 0;
    for SpriteNode { name: node, frames: resource, look, .. } in &sprites {
        let animations = match resource.class() {
            ANIMATED_TEXTURE => vec![Animation::of_animated_texture(resource)?],
            _ => Animation::of_sprite_frames(job, resource),
        };
        for animation in animations {
            // Each node with settings of its own repeats the animation without making the file much larger.
            entries += animation.textures.len();
            check_count(entries).map_err(|cause| file.error(cause))?;
            let name = if sprites.len() > 1 { format!("{node}/{}", animation.name) } else { animation.name.to_owned() };
            job.reserve((name.len() as u64 + 512) * animation.textures.len() as u64)
                .map_err(|cause| file.error(cause))?;
            let mut indices = Vec::new();
            for (index, texture) in animation.textures.iter().enumerate() {
                let picture = frames.textures.picture(job, resource, *texture)?;
                indices.push(frames.add(picture, look, format!("{name} {index}")));
            }
            let clip = animation.clip(indices, look.speed_scale);
            let clip = clip.map_err(|cause| resource.error(cause.prefixed(format!("the animation {name:?}: "))));
            clips.extend(job.forgive(clip)?.map(|clip| (name, clip)));
        }
    }
    let mut names: HashSet<String> = clips.iter().map(|(name, _)| name.clone()).collect();
    for played in &played {
        let Some(clip) = played.clip(job, &mut frames)? else { continue };
        let is_new = names.insert(played.name.clone());
        clips.push((if is_new { played.name.clone() } else { format!("{}/{}", played.player, played.name) }, clip));
    }
    let mut builder = SheetBuilder::new(Format::Godot, frames.finish(job, file)?);
    builder.add_timed(clips);
    builder.finish(job, file)
}

/// One sprite for each distinct pair of a resource and node settings, in the order of the resources. External resources
/// are resolved.
fn find_sprites(job: &mut Job, loader: &mut Loader, document: &Rc<ResourceFile>) -> Result<Vec<SpriteNode>> {
    let mut found = Scenes::new(loader).sprite_nodes(job, document)?;
    let used: HashSet<_> = found.iter().map(|sprite| sprite.frames.key()).collect();
    for kind in [SectionKind::ExtResource, SectionKind::SubResource, SectionKind::Resource] {
        for frames in document.sections(kind).filter(|resource| !used.contains(&resource.key())) {
            if frames.class() == SPRITE_FRAMES || (kind == SectionKind::Resource && frames.class() == ANIMATED_TEXTURE)
            {
                let name = name_of(&frames);
                found.push(SpriteNode { path: name.clone(), name, frames, look: Look::PLAIN });
            }
        }
    }
    found.sort_by_key(|sprite| if Rc::ptr_eq(&sprite.frames.owner, document) { sprite.frames.section } else { 0 });

    let has_any = !found.is_empty();
    let mut sprites = Vec::new();
    let mut seen = HashSet::new();
    for sprite in found {
        let resolved = loader.resolve(job, sprite.frames.clone()).and_then(|target| match target {
            Target::Resource(resource) => Ok(resource),
            Target::File(other) => Err(other.error(Cause::unsupported("it is not a text resource; save it as .tres"))),
        });
        let Some(frames) = job.forgive(resolved)? else { continue };
        if seen.insert((frames.key(), sprite.look.key(), sprite.look.speed_scale.to_bits())) {
            sprites.push(SpriteNode { frames, ..sprite });
        }
    }
    if has_any && sprites.is_empty() {
        return Err(job.nothing_usable(&document.file));
    }
    // Nodes that share a name, such as `Scout/Sprite` and `Mage/Sprite`, go by their paths.
    let mut uses = HashMap::<String, usize>::new();
    for sprite in &sprites {
        *uses.entry(sprite.name.clone()).or_default() += 1;
    }
    for sprite in sprites.iter_mut().filter(|sprite| uses[&sprite.name] > 1 && sprite.path != ".") {
        sprite.name.clone_from(&sprite.path);
    }
    Ok(sprites)
}

/// The name of a resource that no node plays: its file's name, or else its `resource_name`.
fn name_of(resource: &Resource) -> String {
    let file = resource.section().field_str("path").and_then(|path| path.rsplit('/').next());
    let given = resource.property("resource_name").and_then(values::text);
    file.map(|file| split_extension(file).0).or(given).unwrap_or(SPRITE_FRAMES).to_owned()
}

/// A file that is just a texture, such as an `AtlasTexture`, is one frame.
fn add_lone_texture(job: &mut Job, frames: &mut Frames, document: &Rc<ResourceFile>) -> Result<()> {
    let Some(texture) = document.sections(SectionKind::Resource).find(|main| main.class().contains("Texture")) else {
        let is_animation = document.sections(SectionKind::Resource).any(|main| main.class().starts_with("Animation"));
        let message = if is_animation {
            "it is a Godot animation, whose pictures are in the scene that plays it; open that .tscn"
        } else {
            "it is a Godot file, but it has no SpriteFrames, and no AnimationPlayer that changes a sprite's picture"
        };
        return Err(document.file.error(Cause::unsupported(message)));
    };
    let picture = frames.textures.read(job, &texture, 0)?;
    frames.add(picture, &Look::PLAIN, split_extension(&document.file.name()).0.to_owned());
    Ok(())
}
