//! Collects the distinct frames that a Godot file shows.

use std::collections::HashMap;

use glam::IVec2;

use super::nodes::{Look, LookKey};
use super::textures::{Picture, Textures};
use crate::error::Result;
use crate::files::InputFile;
use crate::read::atlas::page::cut;
use crate::read::atlas::page::region::Region;
use crate::read::job::Job;
use crate::sheet::{LazyFrame, LazyImage};

pub(super) struct Frames {
    pub textures: Textures,
    /// Whether each frame gets its node's origin as its pivot.
    has_pivots: bool,
    places: Vec<Place>,
    indices: HashMap<(Option<usize>, [IVec2; 4], LookKey), usize>,
}

enum Place {
    /// The index of a page, and of a region of it.
    OnPage(usize, usize),
    Blank(Box<Region>),
}

impl Frames {
    pub fn new(textures: Textures, has_pivots: bool) -> Self {
        Self { textures, has_pivots, places: Vec::new(), indices: HashMap::new() }
    }

    /// The index of the frame that shows a picture with this look. A new frame is called `name`, unless it is a whole
    /// image, which keeps its file's name.
    pub fn add(&mut self, picture: Picture, look: &Look, name: String) -> usize {
        let Picture { page, mut region, .. } = picture;
        let key = (page, [region.corner, region.size, region.offset, region.full_size], look.key());
        let index = *self.indices.entry(key).or_insert(self.places.len());
        if index < self.places.len() {
            return index;
        }
        if region.name.is_empty() {
            region.name = name;
        }
        region.flip = look.flip;
        region.tint = look.tint;
        region.pivot = self.has_pivots.then(|| region.full_size.as_vec2() * look.pivot_share + look.pivot_shift);
        self.places.push(match page {
            Some(page) => {
                let regions = &mut self.textures.pages[page].regions;
                regions.push(region);
                Place::OnPage(page, regions.len() - 1)
            }
            None => Place::Blank(Box::new(region)),
        });
        index
    }

    /// It is an error if there are no frames, or if all are blank because their textures could not be read.
    pub fn finish(mut self, job: &mut Job, file: &InputFile) -> Result<Vec<LazyFrame>> {
        let pages = &mut self.textures.pages;
        if pages.is_empty()
            && let Some(error) = job.warnings.first_loss()
        {
            return Err(error);
        }
        let mut frames = cut(job, pages)?.into_iter();
        let mut by_page: Vec<Vec<LazyFrame>> = Vec::new();
        for page in pages.iter() {
            by_page.push(frames.by_ref().take(page.regions.len()).collect());
        }
        let frame = |place| match place {
            Place::OnPage(page, index) => Ok(by_page[page][index].clone()),
            Place::Blank(region) => {
                let size = region.full_size.max(IVec2::ONE).as_uvec2();
                job.reserve_frames(1, size).map_err(|cause| file.error(cause))?;
                let mut frame = LazyFrame::of(region.name, LazyImage::blank(size, &file.path));
                frame.pivot = region.pivot;
                Ok(frame)
            }
        };
        self.places.into_iter().map(frame).collect()
    }
}
