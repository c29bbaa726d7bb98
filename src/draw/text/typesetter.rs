//! Lays out one paragraph: finds its clusters, their faces and their directions, wraps it, and places its glyphs.

use std::ops::Range;

use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;

use super::face::{Face, Source};
use super::paragraph::{Cluster, Glyph, Kind, Line, Paragraph, Run};
use super::unicode::{is_invisible, is_usually_emoji, may_be_right_to_left};
use super::{unshaped, wrap};

const SPACES_PER_TAB: f32 = 4.0;
const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';

/// It keeps its memory from one paragraph to the next.
#[derive(Default)]
pub(super) struct Typesetter {
    clusters: Vec<Cluster>,
    breaks: Vec<Range<usize>>,
    setter: LineSetter,
}

#[derive(Default)]
struct LineSetter {
    runs: Vec<SetRun>,
    lines: Vec<Line>,
    glyphs: Vec<Glyph>,
}

/// A run whose glyphs are placed from its own left end.
struct SetRun {
    glyphs: Range<usize>,
    width: f32,
    level: Level,
}

impl Typesetter {
    /// Lays out `text`, which has no line feed, in lines of up to `width` ems.
    pub fn lay_out(&mut self, faces: &[Face], text: &str, width: Option<f32>) -> Paragraph<'_> {
        let text = if width.is_some() { text.trim_end() } else { text };
        self.find_clusters(faces, text);
        let is_right_to_left = self.find_levels(text);
        let Self { clusters, breaks, setter } = self;
        setter.clear();
        setter.add_line(faces, text, clusters, is_right_to_left);

        if let Some(width) = width
            && setter.lines[0].width > width
        {
            for glyph in &setter.glyphs {
                let index = clusters.partition_point(|cluster| cluster.end <= glyph.cluster);
                clusters[index].width += glyph.advance;
            }
            wrap::find_lines(text, clusters, width, |pen| tab_width(faces, pen), breaks);
            // Each line is shaped again, since no kerning or ligature reaches across a break.
            setter.clear();
            for line in breaks.drain(..) {
                setter.add_line(faces, text, &clusters[line], is_right_to_left);
            }
        }
        Paragraph { lines: &setter.lines, glyphs: &setter.glyphs }
    }

    fn find_clusters(&mut self, faces: &[Face], text: &str) {
        let Self { clusters, setter, .. } = self;
        clusters.clear();
        let mut add = |start: usize, piece: &str| {
            let kind = match piece.chars().next() {
                Some('\t') => Kind::Tab,
                Some(first) if first.is_control() => Kind::Control,
                _ => Kind::Glyphs,
            };
            let end = (start + piece.len()) as u32;
            let mut cluster = Cluster { start: start as u32, end, face: 0, level: Level::ltr(), kind, width: 0.0 };
            if faces.len() > 1 && kind == Kind::Glyphs {
                cluster.face = match clusters.last() {
                    Some(&Cluster { face, .. }) if piece.chars().all(is_invisible) => face,
                    _ => setter.choose_face(faces, text, cluster),
                };
            }
            clusters.push(cluster);
        };
        if text.is_ascii() {
            for start in 0..text.len() {
                add(start, &text[start..=start]);
            }
        } else {
            for (start, piece) in text.grapheme_indices(true) {
                add(start, piece);
            }
        }
    }

    /// Applies Unicode's bidirectional algorithm, and returns whether the paragraph is read from the right.
    fn find_levels(&mut self, text: &str) -> bool {
        if !may_be_right_to_left(text) {
            return false;
        }
        let info = ParagraphBidiInfo::new(text, None);
        let levels = info.reordered_levels(0..text.len());
        for cluster in &mut self.clusters {
            cluster.level = levels[cluster.start as usize];
        }
        info.paragraph_level.is_rtl()
    }
}

impl LineSetter {
    fn clear(&mut self) {
        self.lines.clear();
        self.glyphs.clear();
    }

    /// The first face that can draw all of a cluster, or failing that, its first character.
    fn choose_face(&mut self, faces: &[Face], text: &str, cluster: Cluster) -> u16 {
        let piece = cluster.text(text);
        let numbered = || (0..=u16::MAX).zip(faces);
        let has_right_style = |(number, face): &(u16, &Face)| match piece {
            _ if piece.contains(AS_EMOJI) => face.has_color,
            // An emoji font has digits and a space, but only as parts of its pictures.
            _ if piece.contains(AS_TEXT) || (piece.is_ascii() && *number > 0) => !face.has_color,
            _ if *number > 0 && piece.starts_with(is_usually_emoji) => face.has_color,
            _ => true,
        };
        let mut candidates = numbered().filter(has_right_style).chain(numbered());
        let whole = candidates.find(|(_, face)| self.can_draw(face, text, cluster));
        let in_part = || numbered().find(|(_, face)| piece.starts_with(|first| face.has(first)));
        whole.or_else(in_part).map_or(0, |(number, _)| number)
    }

    fn can_draw(&mut self, face: &Face, text: &str, cluster: Cluster) -> bool {
        let piece = cluster.text(text);
        if piece.chars().all(|character| face.has(character) || is_invisible(character)) {
            return true;
        }
        if !piece.starts_with(|first| face.has(first)) {
            return false;
        }
        // A letter and its accent may be replaced with one character that the face has.
        self.glyphs.clear();
        self.add_glyphs(face, Run { text, clusters: &[cluster] });
        self.glyphs.iter().all(|glyph| glyph.index != 0)
    }

    fn add_glyphs(&mut self, face: &Face, run: Run<'_>) {
        match &face.source {
            Source::File(_, Some(open_type)) => open_type.shape(face, run, &mut self.glyphs),
            _ => unshaped::add_glyphs(face, run, &mut self.glyphs),
        }
    }

    fn add_line(&mut self, faces: &[Face], text: &str, clusters: &[Cluster], is_right_to_left: bool) {
        let first = self.glyphs.len();
        let mut width = 0.0;
        self.runs.clear();
        let share_a_run = |one: &Cluster, next: &Cluster| {
            one.face == next.face && one.level == next.level && one.kind == Kind::Glyphs && next.kind == Kind::Glyphs
        };
        for clusters in clusters.chunk_by(share_a_run) {
            let run = Run { text, clusters };
            let start = self.glyphs.len();
            let run_width = match clusters[0].kind {
                Kind::Glyphs => {
                    self.add_glyphs(&faces[usize::from(run.face())], run);
                    place_in_a_row(&mut self.glyphs[start..])
                }
                Kind::Tab => tab_width(faces, width),
                Kind::Control => 0.0,
            };
            width += run_width;
            self.runs.push(SetRun { glyphs: start..self.glyphs.len(), width: run_width, level: clusters[0].level });
        }
        if self.runs.len() > 1 {
            self.arrange_runs(first);
        }
        self.lines.push(Line { glyphs: first..self.glyphs.len(), width, is_right_to_left });
    }

    /// Puts a line's runs, which are in reading order, side by side from the left. Its glyphs begin at `first`.
    fn arrange_runs(&mut self, first: usize) {
        let Self { runs, glyphs, .. } = self;
        let mut pen = 0.0;
        if runs.iter().all(|run| run.level == Level::ltr()) {
            for run in runs {
                for glyph in &mut glyphs[run.glyphs.clone()] {
                    glyph.position.x += pen;
                }
                pen += run.width;
            }
            return;
        }
        let end = glyphs.len();
        let levels: Vec<Level> = runs.iter().map(|run| run.level).collect();
        for run in ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|index| &runs[index]) {
            for index in run.glyphs.clone() {
                let copy = glyphs[index];
                glyphs.push_mut(copy).position.x += pen;
            }
            pen += run.width;
        }
        glyphs.drain(first..end);
    }
}

/// Moves each glyph by the advances of those before it, and returns the sum of all.
fn place_in_a_row(glyphs: &mut [Glyph]) -> f32 {
    let mut pen = 0.0_f64;
    for glyph in glyphs {
        glyph.position.x += pen as f32;
        pen += f64::from(glyph.advance);
    }
    pen as f32
}

/// The distance from `pen` to the next tab stop.
fn tab_width(faces: &[Face], pen: f32) -> f32 {
    let interval = SPACES_PER_TAB * faces[0].glyph(' ').1;
    if interval > 0.0 { (pen / interval + 1.001).floor() * interval - pen } else { 0.0 }
}
