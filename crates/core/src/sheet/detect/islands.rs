//! Cuts a sheet that has no grid into its islands of pixels.

use glam::UVec2;
use image::RgbaImage;

use super::Background;
use crate::error::Cause;
use crate::sheet::limits::{FRAME_OVERHEAD_BYTES, check_available, check_count};

/// An island with fewer pixels is a fragment, which joins a nearby island. The others are bodies.
const MIN_BODY_AREA: u32 = 12;
/// An island with less than this share of a typical island's pixels is a fragment too. A drop shadow is about this big.
const MIN_BODY_SHARE: f64 = 0.2;
/// The widest gap that a fragment is joined across, as a share of a typical island's side.
const MAX_GAP_SHARE: f64 = 0.5;
/// In finding the typical area, each island counts as its area to this power. It is below 1 so that one large backdrop
/// does not outweigh many sprites, and near 1 so that many sparks do not outweigh them either.
const VOTE_EXPONENT: f64 = 0.75;
/// The most times that the islands' rectangles may cover the image. More means a pattern such as hatching, which would
/// take quadratic time to crop.
const MAX_OVERDRAW: u64 = 8;
/// The most islands before fragments are joined. A fully dithered picture of 4096x4096 has this many.
const MAX_PIECES: usize = 1 << 22;
const UNLABELLED: u32 = u32::MAX;

/// Connected pixels, and a node of a union-find forest. A root has the bounds of the whole sprite.
#[derive(Clone, Copy)]
struct Island {
    parent: u32,
    min: UVec2,
    end: UVec2,
    /// The number of pixels in its largest connected part.
    area: u32,
}

/// The sprites of a sheet, as rows in reading order, each cropped to its bounds and without its neighbours' pixels.
pub(in crate::sheet) fn islands(image: &RgbaImage) -> Result<Vec<Vec<(UVec2, RgbaImage)>>, Cause> {
    let background = Background::of(image);
    let mut map = IslandMap::new(image, background)?;
    let typical = map.typical_area();
    map.join_fragments(MIN_BODY_AREA.max((typical * MIN_BODY_SHARE) as u32), typical.sqrt() * MAX_GAP_SHARE)?;
    // Specks are too small to be sprites, so they join from farther away.
    map.join_fragments(MIN_BODY_AREA.min((typical * MIN_BODY_SHARE) as u32), typical.sqrt() * MAX_GAP_SHARE * 4.0)?;
    let roots = (0..).zip(&map.islands).filter(|(index, island)| island.parent == *index).map(|(_, island)| *island);
    check_count(roots.clone().count())?;
    let sprites = Vec::from_iter(roots);
    let covered: u64 = sprites.iter().map(|sprite| (sprite.end - sprite.min).as_u64vec2().element_product()).sum();
    if covered > MAX_OVERDRAW * map.labels.len() as u64 {
        return Err(Cause::past_limit(format!(
            "the rectangles of its islands cover it over {MAX_OVERDRAW} times, which is the limit; it looks like a pattern"
        )));
    }
    check_available(4 * covered + FRAME_OVERHEAD_BYTES * sprites.len() as u64)?;
    let mut crop = |sprite: Island| {
        let size = sprite.end - sprite.min;
        RgbaImage::from_fn(size.x, size.y, |x, y| {
            let at = sprite.min + UVec2::new(x, y);
            let pixel = image[(at.x, at.y)];
            let label = *map.label(at);
            let foreign = background.coverage(pixel) > 0 && map.root(label) != sprite.parent;
            if foreign { background.color() } else { pixel }
        })
    };
    let mut rows = Vec::new();
    for row in reading_order(sprites) {
        rows.push(row.into_iter().map(|sprite| (sprite.min, crop(sprite))).collect());
    }
    Ok(rows)
}

/// Sorts sprites into rows. A sprite joins a row if they overlap by at least half the height of the shorter of the two.
fn reading_order(mut sprites: Vec<Island>) -> Vec<Vec<Island>> {
    sprites.sort_by_key(|sprite| sprite.min.y);
    let mut rows: Vec<Vec<Island>> = Vec::new();
    let mut top = 0;
    let mut bottom = 0;
    for sprite in sprites {
        let overlap = sprite.end.y.min(bottom).saturating_sub(sprite.min.y);
        match rows.last_mut() {
            Some(row) if 2 * overlap >= (sprite.end.y - sprite.min.y).min(bottom - top) => {
                row.push(sprite);
                bottom = bottom.max(sprite.end.y);
            }
            _ => {
                rows.push(vec![sprite]);
                top = sprite.min.y;
                bottom = sprite.end.y;
            }
        }
    }
    // The frames of a jump are at different heights. So merge rows unless a sprite of one is above a sprite of the other.
    let mut taken = std::collections::HashSet::new();
    let mut merged: Vec<Vec<Island>> = Vec::new();
    for row in rows {
        let columns: Vec<_> = row.iter().flat_map(|sprite| sprite.min.x..sprite.end.x).collect();
        match merged.last_mut() {
            Some(above) if !columns.iter().any(|x| taken.contains(x)) => above.extend(row),
            _ => {
                merged.push(row);
                taken.clear();
            }
        }
        taken.extend(columns);
    }
    for row in &mut merged {
        row.sort_by_key(|sprite| sprite.min.x);
    }
    merged
}

/// Which island each pixel belongs to, or is nearest to.
struct IslandMap {
    size: UVec2,
    labels: Vec<u32>,
    islands: Vec<Island>,
    /// Labelled pixels that are next to unlabelled ones.
    frontier: Vec<UVec2>,
}

impl IslandMap {
    /// Labels the islands by flood fill.
    fn new(image: &RgbaImage, background: Background) -> Result<Self, Cause> {
        let size = UVec2::from(image.dimensions());
        check_available(4 * size.as_u64vec2().element_product())?;
        let labels = vec![UNLABELLED; size.x as usize * size.y as usize];
        let mut map = Self { size, labels, islands: Vec::new(), frontier: Vec::new() };
        let is_inked = |at: UVec2| background.coverage(image[(at.x, at.y)]) > 0;
        let mut queue = std::collections::VecDeque::new();
        for seed in (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))) {
            if *map.label(seed) != UNLABELLED || !is_inked(seed) {
                continue;
            }
            let mut island = Island { parent: map.islands.len() as u32, min: seed, end: seed, area: 0 };
            *map.label(seed) = island.parent;
            queue.push_back(seed);
            while let Some(at) = queue.pop_front() {
                island.min = island.min.min(at);
                island.end = island.end.max(at + 1);
                island.area += 1;
                let mut is_outline = false;
                for next in neighbours(at, size) {
                    if *map.label(next) != UNLABELLED {
                        continue;
                    } else if is_inked(next) {
                        *map.label(next) = island.parent;
                        queue.push_back(next);
                    } else {
                        is_outline = true;
                    }
                }
                if is_outline {
                    push(&mut map.frontier, at)?;
                }
            }
            if map.islands.len() == MAX_PIECES {
                return Err(Cause::past_limit(format!("it has over {MAX_PIECES} separate specks, which is the limit")));
            }
            push(&mut map.islands, island)?;
        }
        Ok(map)
    }

    /// Grows all islands at the same speed, so the nearest meet first. Two that meet join, unless both are bodies.
    fn join_fragments(&mut self, body_area: u32, gap: f64) -> Result<(), Cause> {
        for _ in 0..=(gap / 2.0).ceil() as u32 {
            for at in std::mem::take(&mut self.frontier) {
                let label = *self.label(at);
                for next in neighbours(at, self.size) {
                    match *self.label(next) {
                        UNLABELLED => {
                            *self.label(next) = label;
                            push(&mut self.frontier, next)?;
                        }
                        other if other != label => self.join(label, other, body_area),
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// A weighted median of the islands' areas.
    fn typical_area(&self) -> f64 {
        let mut areas: Vec<_> = self.islands.iter().map(|island| island.area).filter(|&a| a >= MIN_BODY_AREA).collect();
        areas.sort_unstable();
        let votes = |area: &u32| f64::from(*area).powf(VOTE_EXPONENT);
        let mut remaining = areas.iter().map(votes).sum::<f64>() / 2.0;
        let median = areas.into_iter().find(|area| {
            remaining -= votes(area);
            remaining < 0.0
        });
        f64::from(median.unwrap_or(MIN_BODY_AREA))
    }

    fn join(&mut self, a: u32, b: u32, body_area: u32) {
        let a = self.root(a) as usize;
        let b = self.root(b) as usize;
        let kept = self.islands[a.min(b)];
        let added = self.islands[a.max(b)];
        if kept.area.min(added.area) < body_area {
            let min = kept.min.min(added.min);
            let end = kept.end.max(added.end);
            self.islands[a.min(b)] = Island { min, end, area: kept.area.max(added.area), ..kept };
            self.islands[a.max(b)].parent = kept.parent;
        }
    }

    fn root(&mut self, mut label: u32) -> u32 {
        while self.islands[label as usize].parent != label {
            let grandparent = self.islands[self.islands[label as usize].parent as usize].parent;
            self.islands[label as usize].parent = grandparent;
            label = grandparent;
        }
        label
    }

    fn label(&mut self, at: UVec2) -> &mut u32 {
        &mut self.labels[at.y as usize * self.size.x as usize + at.x as usize]
    }
}

/// Adds to a list, after checking that there is memory for it to grow.
fn push<T>(list: &mut Vec<T>, item: T) -> Result<(), Cause> {
    if list.len() == list.capacity() {
        check_available(2 * size_of_val(list.as_slice()) as u64)?;
    }
    list.push(item);
    Ok(())
}

/// The pixels of the 3x3 block around this one that are in the image.
fn neighbours(at: UVec2, size: UVec2) -> impl Iterator<Item = UVec2> {
    let min = at.saturating_sub(UVec2::ONE);
    let end = (at + 2).min(size);
    (min.y..end.y).flat_map(move |y| (min.x..end.x).map(move |x| UVec2::new(x, y)))
}
