//! Parts: further rows of frames that line up with a sheet's own, such as the layers of a character.

use super::lazy::FrameImage;
use super::{Frame, Sheet, check_count};
use crate::error::{Error, ErrorKind, Result, require};
use crate::geom::Blend;

/// A frame for each of the sheet's own.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct PartFrames {
    pub name: String,
    /// The index of its first frame in the sheet.
    pub first: usize,
    pub blend: Blend,
    /// For each frame, its place among the parts. Higher is in front.
    pub depths: Vec<(i32, i16)>,
}

impl Sheet {
    /// Adds a part, such as a hat, in front of the earlier ones. Each frame of `part` goes with the frame of the same
    /// index here, and takes its pivot. `SheetHandle::part` then finds it by its name.
    ///
    /// The new frames come after the sheet's own, and are in no clip.
    ///
    /// # Errors
    /// If the name is taken, or the two differ in the number or the sizes of their frames.
    #[doc(alias = "paper doll", alias = "layer")]
    pub fn add_part(&mut self, name: &str, part: Self) -> Result<()> {
        require!(self.parts().all(|known| known != name), "the sheet has a part {name:?} already");
        let depth = self.extras.parts.iter().flat_map(|part| &part.depths).map(|(depth, _)| depth + 1).max();
        let frames = part.frames.into_iter().map(|frame| (frame.image, (depth.unwrap_or(0), 0)));
        self.push_part(name, Blend::Alpha, frames.collect())
    }
}

impl<I> Sheet<I> {
    /// The names of its parts, from the back to the front.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.extras.parts.iter().map(|part| part.name.as_str())
    }

    /// The number of frames that are not those of a part.
    #[doc(hidden)]
    pub fn own_count(&self) -> usize {
        self.extras.parts.first().map_or(self.frames.len(), |part| part.first)
    }

    /// Adds a part from each frame's image and depth.
    #[doc(hidden)]
    pub fn push_part(&mut self, name: &str, blend: Blend, frames: Vec<(I, (i32, i16))>) -> Result<()>
    where
        I: FrameImage,
    {
        let count = self.own_count();
        require!(
            frames.len() == count,
            "the part {name:?} needs as many frames as its sheet: {count}, not {}",
            frames.len()
        );
        check_count(self.frames.len() + count).map_err(|cause| Error::new(ErrorKind::LimitExceeded, cause))?;
        for (index, (own, (image, _))) in self.frames.iter().zip(&frames).enumerate() {
            let [size, wanted] = [image.size(), own.size()].map(|size| size.to_array());
            require!(size == wanted, "frame {index} of the part {name:?} measures {size:?}, but must be {wanted:?}");
        }
        require!(self.extras.normals.is_empty(), "a sheet's parts must be added before its normal map");
        let depths = frames.iter().map(|(_, depth)| *depth).collect();
        self.extras.parts.push(PartFrames { name: name.to_owned(), first: self.frames.len(), blend, depths });
        for (index, (image, _)) in frames.into_iter().enumerate() {
            let own = &self.frames[index];
            self.frames.push(Frame { pivot: own.pivot, ..Frame::of(format!("{} ({name})", own.name), image) });
        }
        Ok(())
    }

    /// Gives the frames of the parts the pivots of the sheet's own.
    #[doc(hidden)]
    pub fn align_parts(&mut self) {
        let count = self.own_count();
        for index in count..self.frames.len() {
            self.frames[index].pivot = self.frames[index % count].pivot;
        }
    }
}
