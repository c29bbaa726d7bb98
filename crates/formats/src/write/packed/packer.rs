//! Arranges rectangles on pages. None is rotated, since Godot cannot turn one back, and libGDX leaves that to the game.
//!
//! Shelves are quick for any number of rectangles, and best for equal ones. The `crunch` crate's MaxRects packing then
//! looks for a smaller page, with fewer attempts for more rectangles.

use std::cmp::Reverse;

use glam::UVec2;

use crate::write::losses::PORTABLE_SIDE;

/// MaxRects takes time quadratic in the number of rectangles. The attempts on one page get this many such steps in all.
const EFFORT: usize = 40_000_000;
const MAX_WIDTHS: u32 = 48;
/// About how many attempts it takes to find the least height for a width.
const ATTEMPTS_PER_WIDTH: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub padding: u32,
    /// A power of two, if the pages' sides are to be.
    pub max_side: u32,
    pub power_of_two: bool,
}

pub(super) struct Page {
    pub size: UVec2,
    /// The top-left corner of each rectangle.
    pub corners: Vec<UVec2>,
}

impl Page {
    fn of(sizes: &[UVec2], corners: Vec<UVec2>) -> Self {
        Self {
            size: corners.iter().zip(sizes).fold(UVec2::ZERO, |page, (corner, size)| page.max(corner + size)),
            corners,
        }
    }

    /// Less is better: a side that phones can load, and then the area, with a small penalty for long, thin pages.
    fn cost(&self, padding: u32) -> (bool, u64) {
        let size = (self.size - padding).as_u64vec2();
        (size.max_element() > PORTABLE_SIDE.into(), 100 * size.element_product() + size.max_element().pow(2))
    }
}

/// Fills pages with the rectangles in order, so that a clip's frames stay together. Each must fit on a page alone.
/// It stops after `max_pages`.
pub(super) fn pack(sizes: &[UVec2], limits: Limits, max_pages: usize) -> Vec<Page> {
    let Limits { padding, max_side, power_of_two } = limits;
    // Each rectangle is padded on two sides, and the last ones' padding may hang over the edge.
    let padded: Vec<_> = sizes.iter().map(|size| size + padding).collect();
    let side = max_side + padding;
    let mut pages = Vec::new();
    let mut rest = &padded[..];
    while !rest.is_empty() && pages.len() < max_pages {
        let full = fullest_page(rest, side);
        let (on_page, others) = rest.split_at(full.corners.len());
        let page = if power_of_two {
            in_powers_of_two(on_page, full, limits)
        } else {
            tightened(on_page, full, side, padding)
        };
        pages.push(Page { size: page.size - padding, ..page });
        rest = others;
    }
    pages
}

fn area(size: &UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

/// A page with as many of the first rectangles as fit.
fn fullest_page(sizes: &[UVec2], side: u32) -> Page {
    let totals = sizes.iter().scan(0, |total, size| {
        *total += area(size);
        Some(*total)
    });
    let mut most = totals.take_while(|total| *total <= u64::from(side).pow(2)).count();
    let mut best = shelves(&sizes[..1], side);
    let mut count = most;
    while best.corners.len() < most {
        match fit(&sizes[..count], UVec2::splat(side)) {
            Some(page) => best = page,
            None => most = count - 1,
        }
        count = (best.corners.len() + most).div_ceil(2);
    }
    best
}

/// The rectangles on a page of at most this size, if a way is found.
fn fit(sizes: &[UVec2], room: UVec2) -> Option<Page> {
    let is_affordable = sizes.len().saturating_pow(2) <= EFFORT / 10;
    let by_shelves = Some(shelves(sizes, room.x)).filter(|page| page.size.cmple(room).all());
    by_shelves.or_else(|| is_affordable.then(|| max_rects(sizes, room)).flatten())
}

/// Like [`tightened`], for a page whose sides are powers of two.
fn in_powers_of_two(sizes: &[UVec2], known: Page, Limits { padding, max_side, .. }: Limits) -> Page {
    let total = sizes.iter().map(area).sum::<u64>();
    let largest = sizes.iter().copied().fold(UVec2::ONE, UVec2::max);
    let sides = || (0..=max_side.ilog2()).map(|power| (1 << power) + padding);
    let mut rooms: Vec<UVec2> =
        sides().flat_map(|height| sides().map(move |width| UVec2::new(width, height))).collect();
    rooms.retain(|room| room.cmpge(largest).all() && area(room) >= total);
    rooms.sort_by_key(|&size| Page { size, corners: Vec::new() }.cost(padding));
    let found = rooms.into_iter().find_map(|size| Some(Page { size, ..fit(sizes, size)? }));
    found.unwrap_or(Page { size: UVec2::splat(max_side + padding), ..known })
}

/// The best page that is found for rectangles which are known to fit.
fn tightened(sizes: &[UVec2], known: Page, side: u32, padding: u32) -> Page {
    let total = sizes.iter().map(area).sum::<u64>();
    let largest = sizes.iter().copied().fold(UVec2::ONE, UVec2::max);
    // From a page four times as tall as it is wide, to the reverse.
    let widths = |count: u32| {
        let factor = move |step: u32| 4_f64.powf((f64::from(step) + 0.5) / f64::from(count) - 0.5);
        let width = |step| (((total as f64).sqrt() * factor(step)) as u32).clamp(largest.x, side);
        let mut widths: Vec<_> = (0..count).map(width).collect();
        widths.dedup();
        widths
    };
    let better = |one: Page, other: Page| std::cmp::min_by_key(one, other, |page| page.cost(padding));
    let on_shelves = widths(MAX_WIDTHS).into_iter().chain([side.min(PORTABLE_SIDE + padding).max(largest.x)]);
    let mut best = on_shelves.map(|width| shelves(sizes, width)).filter(|page| page.size.y <= side).fold(known, better);
    let affordable = EFFORT / ATTEMPTS_PER_WIDTH / sizes.len().saturating_pow(2);
    for width in widths(affordable.min(MAX_WIDTHS as usize) as u32) {
        let mut low = (total.div_ceil(width.into()) as u32).max(largest.y);
        let mut high = (area(&best.size) / u64::from(width)).min(side.into()) as u32;
        // The first attempt is the tallest that would be a gain, which rules out most widths at once.
        let mut height = high;
        while low <= high {
            match max_rects(sizes, UVec2::new(width, height)) {
                Some(page) => {
                    high = page.size.y - 1;
                    best = better(best, page);
                }
                None => low = height + 1,
            }
            height = low.midpoint(high);
        }
    }
    best
}

/// Rows of rectangles, the tallest first.
fn shelves(sizes: &[UVec2], width: u32) -> Page {
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| Reverse((sizes[index].y, sizes[index].x)));
    let mut corners = vec![UVec2::ZERO; sizes.len()];
    let mut next = UVec2::ZERO;
    let mut bottom = 0;
    for index in order {
        if next.x + sizes[index].x > width {
            next = UVec2::new(0, bottom);
        }
        corners[index] = next;
        bottom = bottom.max(next.y + sizes[index].y);
        next.x += sizes[index].x;
    }
    Page::of(sizes, corners)
}

fn max_rects(sizes: &[UVec2], page: UVec2) -> Option<Page> {
    let item = |(index, size): (usize, &UVec2)| {
        crunch::Item::new(index, size.x as usize, size.y as usize, crunch::Rotation::None)
    };
    let container = crunch::Rect::of_size(page.x as usize, page.y as usize);
    let mut corners = vec![UVec2::ZERO; sizes.len()];
    for packed in crunch::pack(container, sizes.iter().enumerate().map(item)).ok()? {
        corners[packed.data] = UVec2::new(packed.rect.x as u32, packed.rect.y as u32);
    }
    Some(Page::of(sizes, corners))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(48) })]

        #[test]
        fn rectangles_keep_their_padding_and_stay_on_their_pages(
            sizes in vec((1..40_u32, 1..40_u32).prop_map(UVec2::from), 1..50),
            padding in 0..4_u32,
            side in 39..300_u32,
            power_of_two: bool,
        ) {
            let side = if power_of_two { side.next_power_of_two() } else { side };
            let limits = Limits { padding, max_side: side, power_of_two };
            let mut rest = &sizes[..];
            for Page { size: page, corners } in pack(&sizes, limits, usize::MAX) {
                prop_assert!(!power_of_two || (page.x.is_power_of_two() && page.y.is_power_of_two()));
                let placed: Vec<_> = corners.iter().zip(rest.split_off(..corners.len()).unwrap()).collect();
                for (index, (corner, size)) in placed.iter().enumerate() {
                    prop_assert!((*corner + *size).cmple(page).all() && page.max_element() <= side);
                    for (other, other_size) in &placed[..index] {
                        let apart = (*corner + *size + padding).cmple(**other) | (*other + *other_size + padding).cmple(**corner);
                        prop_assert!(apart.any());
                    }
                }
            }
            prop_assert!(rest.is_empty());
        }
    }
}
