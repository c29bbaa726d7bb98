//! Turns Godot's textures into regions of pages.

mod embedded;
mod gradient;

use std::collections::HashMap;
use std::path::PathBuf;

use glam::{IVec2, Vec2};
use tscn::Value;

use super::loader::{self, Loader, Target};
use super::resources::{Resource, ResourceKey};
use super::values;
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::files::InputFile;
use crate::names::split_extension;
use crate::read::atlas::page::Page;
use crate::read::atlas::page::region::Region;
use crate::read::images::still;
use crate::read::job::Job;
use crate::sheet::MAX_SIDE;

/// A texture may be cut from another, and a corrupt texture may be cut from itself.
const MAX_DEPTH: usize = 64;
/// The settings with which Godot changes an image as it imports it, and the values that leave it alone.
const IMPORT_DEFAULTS: [(&str, &str); 8] = [
    ("process/size_limit", "0"),
    ("size_limit", "0"),
    ("process/invert_color", "false"),
    ("process/channel_remap/red", "0"),
    ("process/channel_remap/green", "1"),
    ("process/channel_remap/blue", "2"),
    ("process/channel_remap/alpha", "3"),
    ("crop_to_region", "false"),
];

/// What a texture shows.
#[derive(Clone)]
pub(super) struct Picture {
    /// It is `None` if the texture is blank.
    pub page: Option<usize>,
    pub region: Region,
    is_whole_page: bool,
}

impl Picture {
    pub fn blank(size: IVec2) -> Self {
        let region = Region { name: "empty".to_owned(), full_size: size, ..Region::new(IVec2::ZERO, IVec2::ZERO) };
        Self { page: None, region, is_whole_page: false }
    }
}

#[derive(Default)]
pub(super) struct Textures {
    pub loader: Loader,
    pub pages: Vec<Page>,
    images: HashMap<PathBuf, Picture>,
    resources: HashMap<ResourceKey, Result<Picture>>,
}

impl Textures {
    /// The picture of a texture that `from` refers to. A texture that cannot be read is blank, which keeps the
    /// animation's timing.
    pub fn picture(&mut self, job: &mut Job, from: &Resource, texture: Option<&Value>) -> Result<Picture> {
        let picture = match self.referenced(job, from, texture, 0) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                job.warnings.lose(error, "its frames are left transparent");
                None
            }
            result => job.warnings.forgive(result, "its frames are left transparent")?,
        };
        Ok(picture.unwrap_or_else(|| Picture::blank(IVec2::ONE)))
    }

    fn referenced(&mut self, job: &mut Job, from: &Resource, texture: Option<&Value>, depth: usize) -> Result<Picture> {
        let Some(texture) = texture.filter(|value| !values::is_null(value)) else {
            return Ok(Picture::blank(IVec2::ONE));
        };
        if depth > MAX_DEPTH {
            let message =
                format!("a texture is cut from itself, or from over {MAX_DEPTH} others in turn, which is the limit");
            return Err(from.error(Cause::corrupt(message)));
        }
        let resource = from.referenced(texture);
        let resource = resource.ok_or_else(|| from.error(Cause::corrupt("a texture refers to no resource")))?;
        let texture = match self.loader.resolve(job, resource)? {
            Target::File(image) => return self.image_file(job, &from.owner.file, image),
            Target::Resource(texture) => texture,
        };
        if !self.resources.contains_key(&texture.key()) {
            let picture = self.read(job, &texture, depth);
            self.resources.insert(texture.key(), picture);
        }
        self.resources[&texture.key()].as_ref().cloned().map_err(Error::duplicate)
    }

    /// What a texture resource shows.
    pub fn read(&mut self, job: &mut Job, texture: &Resource, depth: usize) -> Result<Picture> {
        let from = &texture.owner.file;
        let mut inner = |job: &mut Job, key: &str| self.referenced(job, texture, texture.property(key), depth + 1);
        let encoded = match texture.class() {
            "AtlasTexture" => return part_of(&inner(job, "atlas")?, texture),
            // Its normal and specular maps matter only under a light.
            "CanvasTexture" => return inner(job, "diffuse_texture"),
            "ProxyTexture" => return inner(job, "base"),
            "ImageTexture" => return inner(job, "image"),
            "AnimatedTexture" => {
                job.warn(
                    from,
                    "an AnimatedTexture within a frame keeps a time of its own; only its first frame is shown",
                );
                return inner(job, "frame_0/texture");
            }
            "CompressedTexture2D" | "StreamTexture" => {
                let copy = texture.read("load_path", values::text)?.unwrap_or_default();
                let image = self.loader.source_of(job, from, copy)?;
                return self.image_file(job, from, image);
            }
            "PlaceholderTexture2D" => {
                let size = texture.read("size", |value| whole_pixels(values::vector(value)?))?;
                return Ok(Picture::blank(size.unwrap_or(IVec2::ONE).max(IVec2::ONE)));
            }
            "Image" => embedded::raw_image(job, texture)?,
            "PortableCompressedTexture2D" => embedded::compressed_image(texture)?,
            "GradientTexture" | "GradientTexture1D" | "GradientTexture2D" => {
                let image = gradient::draw(job, &mut self.loader, texture)?;
                embedded::encode(texture, &image)?
            }
            other => {
                let message = format!("a texture of the type {other:?} is drawn only by Godot");
                return Err(texture.error(Cause::unsupported(message)));
            }
        };
        let name = format!("{} (image {})", from.path.display(), texture.section);
        let mut picture = self.add_page(from, InputFile::in_memory(&name, &encoded))?;
        // The frame is named after its animation.
        picture.region.name.clear();
        Ok(picture)
    }

    fn image_file(&mut self, job: &mut Job, from: &InputFile, image: InputFile) -> Result<Picture> {
        if let Some(known) = self.images.get(&image.path) {
            return Ok(known.clone());
        }
        let picture = self.add_page(from, image.clone())?;
        let settings = loader::import_settings(job, &image);
        for (key, value) in loader::settings(&settings) {
            let is_changed = IMPORT_DEFAULTS.iter().any(|(known, default)| *known == key && *default != value);
            let is_within_limit = value.parse().is_ok_and(|limit: i32| limit >= picture.region.size.max_element());
            if is_changed && !(key.ends_with("size_limit") && is_within_limit) {
                job.warn(&image, format!("Godot imports it with {key:?} set, which is not applied"));
            }
        }
        self.images.insert(image.path, picture.clone());
        Ok(picture)
    }

    fn add_page(&mut self, from: &InputFile, image: InputFile) -> Result<Picture> {
        let name = split_extension(&image.name()).0.to_owned();
        let size = still::read_header(&image)?.size.as_ivec2();
        self.pages.push(Page { found: Some(image), ..Page::new(from, name.clone()) });
        let region = Region { name, ..Region::new(IVec2::ZERO, size) };
        Ok(Picture { page: Some(self.pages.len() - 1), region, is_whole_page: true })
    }
}

/// What an `AtlasTexture` shows of its atlas. The region is relative to the atlas's whole picture, including the
/// atlas's own margin.
fn part_of(atlas: &Picture, texture: &Resource) -> Result<Picture> {
    let (start, size) = texture.read("region", rect)?.unwrap_or_default();
    let (margin, padding) = texture.read("margin", rect)?.unwrap_or_default();
    part(atlas, (start, size), (margin, padding)).map_err(|cause| texture.error(cause.prefixed("an AtlasTexture: ")))
}

/// A region of a picture, and a margin around it. Each is a position and a size.
pub(super) fn part(atlas: &Picture, region: (IVec2, IVec2), margin: (IVec2, IVec2)) -> Result<Picture, Cause> {
    let (start, size) = region;
    let (margin, padding) = margin;
    // A width or height of 0 means the atlas's full width or height.
    let is_whole = size.cmpeq(IVec2::ZERO);
    let size = IVec2::select(is_whole, atlas.region.full_size, size);
    let full_size = IVec2::select(is_whole, size, size + padding);
    let stated = Region { full_size, ..Region::new(start, size) };
    stated.check()?;

    // A negative margin crops. What passes the edge of a page is left in, to be clipped later with a warning.
    let mut min = start.max(start - margin);
    let mut max = (start + size).min(start - margin + full_size);
    if !atlas.is_whole_page {
        min = min.max(atlas.region.offset);
        max = max.min(atlas.region.offset + atlas.region.size);
    }
    let region = if min.cmplt(max).all() {
        let corner = atlas.region.corner + min - atlas.region.offset;
        Region { offset: min - start + margin, full_size, ..Region::new(corner, max - min) }
    } else {
        Region { full_size, ..Region::new(IVec2::ZERO, IVec2::ZERO) }
    };
    Ok(Picture { page: atlas.page, region, is_whole_page: false })
}

/// The position and the size of a `Rect2`. Godot rounds the size down.
fn rect(value: &Value) -> Option<(IVec2, IVec2)> {
    let [x, y, width, height] = values::vector(value)?;
    Some((whole_pixels([x, y])?, whole_pixels([width.floor(), height.floor()])?))
}

pub(super) fn whole_pixels(point: [f32; 2]) -> Option<IVec2> {
    let point = Vec2::from(point);
    (point.abs().max_element() <= MAX_SIDE as f32).then(|| point.round().as_ivec2())
}
