//! The pixels that a pane shows, and where two panes differ.

use std::time::Duration;

use kineograph::glam::{IVec2, UVec2, Vec2};
use kineograph::image::{Rgba, RgbaImage};
use kineograph::{Error, Result};

use super::job::in_background;
use super::portraits;
use super::stage::Pane;
use crate::export::Studio;

pub const DIFFERENT: [u8; 4] = [255, 0, 200, 255];
/// Versions whose pivots lie far apart could ask for any size.
const MAX_SIDE: i32 = 16_384;

/// Tells whether a pane shows what it did.
pub type StillKey = (u64, usize, usize);

pub struct Still {
    pub image: RgbaImage,
    /// The point that two versions are lined up by.
    anchor: Vec2,
}

pub struct Difference {
    /// What is the same is grey.
    pub image: RgbaImage,
    pub count: usize,
}

/// It is `None` while a map or a skeleton moves, since those take long to draw into memory.
pub fn key(pane: &Pane) -> Option<StillKey> {
    let playback = &pane.playback;
    (playback.has_frames() || playback.is_idle()).then(|| (pane.version, playback.clip, playback.current_step()))
}

/// What the pane shows now, at its own size.
pub fn take(pane: &Pane, studio: &Studio) -> impl Future<Output = Result<Still>> + use<> {
    let playback = &pane.playback;
    let frame = pane.frame().map(|frame| {
        let (size, offset) = playback.alignment.place(frame, pane.extent().size());
        (pane.sheet().frames()[frame].image.clone(), size / 2.0 - offset)
    });
    let drawn = frame.is_none().then(|| (pane.sheet().clone(), playback.animation().clone()));
    let time: Duration = playback.steps[playback.current_step()].time.start;
    let is_long = pane.is_long;
    let studio = studio.clone();
    async move {
        if let Some((sheet, animation)) = drawn {
            let mut portraits = portraits::draw(&sheet, &animation, &[time], None, &studio).await?;
            return Ok(Still { image: portraits.images.remove(0), anchor: -portraits.corner });
        }
        let (image, anchor) = frame.expect("what is not drawn is a frame");
        let image = if is_long { in_background(move || image.decode()).await? } else { image.decode()? };
        Ok(Still { image, anchor })
    }
}

impl Still {
    /// Outside the image it is transparent, and all that is transparent is alike.
    fn pixel(&self, at: IVec2) -> [u8; 4] {
        let pixel = self.image.get_pixel_checked(at.x as u32, at.y as u32);
        pixel.map(|pixel| pixel.0).filter(|pixel| pixel[3] > 0).unwrap_or_default()
    }

    fn size(&self) -> IVec2 {
        UVec2::from(self.image.dimensions()).as_ivec2()
    }
}

pub fn difference(old: &Still, new: &Still) -> Result<Difference> {
    let old_corner = (new.anchor - old.anchor).floor().as_ivec2();
    let min = old_corner.min(IVec2::ZERO);
    let size = old_corner.saturating_add(old.size()).max(new.size()).saturating_sub(min);
    if size.max_element() > MAX_SIDE {
        return Err(Error::invalid("the two versions are too far apart to compare"));
    }
    let mut count = 0;
    let image = RgbaImage::from_fn(size.x as u32, size.y as u32, |x, y| {
        let at = min + UVec2::new(x, y).as_ivec2();
        let [red, green, blue, alpha] = new.pixel(at);
        if [red, green, blue, alpha] != old.pixel(at - old_corner) {
            count += 1;
            return Rgba(DIFFERENT);
        }
        let grey = ((u32::from(red) + 2 * u32::from(green) + u32::from(blue)) / 8) as u8;
        Rgba([grey, grey, grey, alpha])
    });
    Ok(Difference { image, count })
}
