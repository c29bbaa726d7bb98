//! Turns a run of characters into the glyphs of an OpenType font, with harfrust.

use glam::vec2;
use harfrust::{Buffer, Direction, Script, ShapeOptions, ShapePlan, ShaperFont};

use super::face::Face;
use super::paragraph::{Glyph, Run};
use super::sfnt::Sfnt;
use crate::error::{Error, notice_once};

/// It serves one face.
#[derive(Default)]
pub(super) struct Shaper {
    buffer: Buffer,
    /// A plan takes far longer to make than a word takes to shape.
    plans: Vec<ShapePlan>,
}

impl Shaper {
    /// Adds a run's glyphs, from left to right. Each one's position is its offset from the pen.
    pub fn shape(&mut self, face: &Face, file: &Sfnt, run: Run<'_>, glyphs: &mut Vec<Glyph>) {
        let first = glyphs.len();
        let mut rest = run.clusters;
        while !rest.is_empty() {
            let mut scripts = rest.iter().map(|cluster| cluster.text(run.text).chars().find_map(script_of));
            let script = scripts.clone().flatten().next();
            let count = scripts.position(|other| other.zip(script).is_some_and(|(one, other)| !are_kin(one, other)));
            let (clusters, later) = rest.split_at(count.unwrap_or(rest.len()));
            rest = later;

            let start = glyphs.len();
            self.shape_one_script(face, file, Run { clusters, ..run }, script, glyphs);
            // The parts of a right-to-left run go in reverse order, but the glyphs of each are from left to right.
            if run.is_right_to_left() {
                glyphs[start..].reverse();
            }
        }
        if run.is_right_to_left() {
            glyphs[first..].reverse();
        }
    }

    fn shape_one_script(
        &mut self,
        face: &Face,
        file: &Sfnt,
        run: Run<'_>,
        script: Option<Script>,
        glyphs: &mut Vec<Glyph>,
    ) {
        let Self { buffer, plans } = self;
        let direction = if run.is_right_to_left() { Direction::RightToLeft } else { Direction::LeftToRight };
        buffer.clear();
        buffer.set_direction(direction);
        buffer.set_script(script);
        for cluster in run.clusters {
            for character in cluster.text(run.text).chars() {
                buffer.push(character.into(), cluster.start);
            }
        }
        // Letters join across a change of font, too.
        let [before, after] = run.context();
        buffer.set_pre_context(before);
        buffer.set_post_context(after);

        let plan = match plans.iter().position(|plan| plan.script() == script && plan.direction() == direction) {
            Some(known) => &plans[known],
            None => plans.push_mut(ShapePlan::new(&file.font, direction, script, None, &[])),
        };
        if let Err(cause) = harfrust::shape(&ShaperFont::new(&file.font), buffer, ShapeOptions::new().plan(Some(plan)))
        {
            return notice_once!("{}", Error::file(&file.path, format_args!("text is left out: {cause}")));
        }
        let in_ems = |units: i32| face.snap(units as f32 / file.units_per_em());
        glyphs.extend(buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, place)| Glyph {
            face: run.face(),
            index: u16::try_from(info.glyph_id).unwrap_or(0),
            cluster: info.cluster,
            position: vec2(in_ems(place.x_offset), -in_ems(place.y_offset)),
            advance: in_ems(place.x_advance),
        }));
    }
}

/// A character's script, unless it is one that takes its neighbours', as spaces, digits and accents do.
fn script_of(character: char) -> Option<Script> {
    let script = harfrust::unicode::script(character.into());
    (![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script)).then_some(script)
}

/// Whether two scripts are shaped together. Japanese mixes three within a word.
fn are_kin(one: Script, other: Script) -> bool {
    let japanese = [Script::HAN, Script::HIRAGANA, Script::KATAKANA];
    one == other || (japanese.contains(&one) && japanese.contains(&other))
}
