//! Turns Godot's textures into regions of pages, one for each distinct frame.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::IVec2;
use tscn::Value;

use super::resources::{Loader, Resource, Target};
use crate::error::{Cause, ErrorKind, Result};
use crate::formats::files::InputFile;
use crate::formats::names::split_extension;
use crate::formats::read::atlas::page::Page;
use crate::formats::read::atlas::page::region::Region;
use crate::formats::read::images::still;
use crate::formats::read::job::Job;
use crate::sheet::MAX_SIDE;

/// An `AtlasTexture` may be cut from another, and a corrupt one from itself.
const MAX_DEPTH: usize = 8;

#[derive(Default)]
pub(super) struct Textures {
    pub loader: Loader,
    pub pages: Vec<Page>,
    /// Each image's page and its size.
    images: HashMap<PathBuf, (usize, IVec2)>,
    /// The page of each frame, and its index among that page's regions. An empty frame has none.
    pub frames: Vec<Option<(usize, usize)>>,
    frame_indices: HashMap<Option<(usize, [IVec2; 4])>, usize>,
}

impl Textures {
    /// The index of the frame that shows this texture. One that cannot be found is an empty frame, which keeps the
    /// animation's timing.
    pub fn frame(&mut self, job: &mut Job, frames: &Resource, texture: &Value, name: String) -> Result<usize> {
        let found = match texture {
            Value::Ident(word) if word == "null" => None,
            _ => match self.region(job, frames, texture, 0) {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    job.warnings.lose(error, "its frames are left transparent");
                    None
                }
                result => job.warnings.forgive(result, "its frames are left transparent")?,
            },
        };
        let key = found.as_ref().map(|(page, it)| (*page, [it.corner, it.size, it.offset, it.full_size]));
        let index = *self.frame_indices.entry(key).or_insert(self.frames.len());
        if index == self.frames.len() {
            self.frames.push(found.map(|(page, mut region)| {
                if region.name.is_empty() {
                    region.name = name;
                }
                self.pages[page].regions.push(region);
                (page, self.pages[page].regions.len() - 1)
            }));
        }
        Ok(index)
    }

    fn region(&mut self, job: &mut Job, from: &Resource, texture: &Value, depth: usize) -> Result<(usize, Region)> {
        let resource = from.referenced(texture).filter(|_| depth < MAX_DEPTH);
        let resource = resource.ok_or_else(|| from.error(Cause::corrupt("a texture refers to no resource")))?;
        let texture = match self.loader.resolve(job, resource)? {
            Target::File(image) => return self.whole_image(&from.owner.file, image),
            Target::Resource(texture) => texture,
        };
        let Some(atlas) = texture.property("atlas").filter(|_| texture.class() == "AtlasTexture") else {
            let message = format!("a texture of the type {:?} has no image file", texture.class());
            return Err(texture.error(Cause::unsupported(message)));
        };
        let (page, atlas) = self.region(job, &texture, atlas, depth + 1)?;
        let [(corner, size), (offset, padding)] = [rect(&texture, "region")?, rect(&texture, "margin")?];
        // A side of 0 stands for that of the whole atlas.
        let size = IVec2::select(size.cmpeq(IVec2::ZERO), atlas.size, size);
        let region = Region { offset, full_size: size + padding, ..Region::new(atlas.corner + corner, size) };
        region.check().map_err(|cause| texture.error(cause.prefixed("an AtlasTexture: ")))?;
        Ok((page, region))
    }

    fn whole_image(&mut self, from: &InputFile, image: InputFile) -> Result<(usize, Region)> {
        let name = split_extension(&image.name()).0.to_owned();
        if !self.images.contains_key(&image.path) {
            self.images.insert(image.path.clone(), (self.pages.len(), still::read_header(&image)?.size.as_ivec2()));
            self.pages.push(Page { found: Some(image.clone()), ..Page::new(from, name.clone()) });
        }
        let (page, size) = self.images[&image.path];
        Ok((page, Region { name, ..Region::new(IVec2::ZERO, size) }))
    }
}

/// The position and the size of a `Rect2`, which are zero by default.
fn rect(texture: &Resource, key: &str) -> Result<(IVec2, IVec2)> {
    let pixels =
        |value: &Value| value.as_num().filter(|at| at.abs() <= f64::from(MAX_SIDE)).map(|at| at.round() as i32);
    let numbers: Option<Vec<i32>> = match texture.property(key) {
        None => return Ok(Default::default()),
        Some(Value::Call { args, .. }) => args.iter().map(pixels).collect(),
        Some(_) => None,
    };
    match numbers.as_deref() {
        Some(&[x, y, width, height]) => Ok((IVec2::new(x, y), IVec2::new(width, height))),
        _ => Err(texture.error(Cause::corrupt(format!("an AtlasTexture's {key} must be a Rect2 of pixels")))),
    }
}
