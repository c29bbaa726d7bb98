//! Parses the XML of Starling and Sparrow.

use std::collections::HashMap;

use glam::{BVec2, IVec2, Vec2};

use super::page::Page;
use super::page::region::Region;
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::names::split_number;
use crate::read::job::Job;
use crate::read::text::Value;
use crate::read::text::xml::Element;

pub(super) fn parse(job: &mut Job, file: &InputFile, root: &Element) -> Result<Page> {
    let mut page = Page::new(file, root.attributes.optional("imagePath").unwrap_or_default());
    page.set_size(root.attributes.hint("width").zip(root.attributes.hint("height")).map(IVec2::from));
    // A pivot is written once, and applies to the later frames of its series.
    let mut pivots: HashMap<String, Vec2> = HashMap::new();
    for (index, element) in root.descendants().filter(|element| element.is("SubTexture")).enumerate() {
        let name = element.attributes.optional("name").unwrap_or_else(|| index.to_string());
        let mut region = if element.is_well_formed {
            region(&element.attributes)
        } else {
            Err(Cause::corrupt("its attributes are not valid XML"))
        };
        if let Ok(region) = &mut region
            && let Some((series, ..)) = split_number(&name)
        {
            if let Some(pivot) = region.pivot {
                pivots.insert(series.to_owned(), pivot);
            }
            region.pivot = pivots.get(series).copied();
        }
        page.add(job, name, region)?;
        job.warn_of_mistyped(file, &element.attributes);
    }
    Ok(page)
}

/// A `SubTexture`, which DragonBones has too, in JSON.
pub(super) fn region(entry: &Value) -> Result<Region, Cause> {
    let pair = |x, y| IVec2::new(entry.optional(x).unwrap_or(0), entry.optional(y).unwrap_or(0));
    let side = |long, short| {
        entry.required(if entry.get(long).is_none() && entry.get(short).is_some() { short } else { long })
    };
    let flag = |name| entry.optional(name) == Some(true);
    // A rotated region lies a quarter turn clockwise, and its size is given as it lies on the page.
    let stored = IVec2::new(side("width", "w")?, side("height", "h")?);
    let rotated = flag("rotated");
    let mut region = Region::new(pair("x", "y"), if rotated { IVec2::new(stored.y, stored.x) } else { stored });
    region.quarter_turns = if rotated { 3 } else { 0 };
    let full_size = pair("frameWidth", "frameHeight");
    if full_size.min_element() > 0 {
        region.full_size = full_size;
        // Adobe Animate gives an empty frame an offset of a hundred million.
        region.offset = if stored.min_element() > 0 { -pair("frameX", "frameY") } else { IVec2::ZERO };
    }
    region.flip = BVec2::new(flag("flipX"), flag("flipY"));
    let x = entry.optional("pivotX");
    let y = entry.optional("pivotY");
    region.pivot = x.or(y).map(|_| Vec2::new(x.unwrap_or(0.0), y.unwrap_or(0.0)));
    Ok(region)
}
