//! Reads Unity's `.anim`: its sprite keys become frames, and its events markers.
//!
//! Its pictures are found by the GUIDs in their `.meta` files, anywhere under `Assets`. With no such folder, they may
//! be up to two folders above it. `Loop Time` gives the repeat count, and other curves give a warning. An animator's
//! state may have a speed of its own, which is not in this file.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use glam::IVec2;

use super::page::region::Region;
use super::page::{Page, cut};
use super::unity;
use crate::error::{Cause, ErrorKind, Result};
use crate::files::InputFile;
use crate::names::{IMAGE_EXTENSIONS, has_extension, split_extension};
use crate::read::builder::SheetBuilder;
use crate::read::builder::keyed::{Keyed, seconds};
use crate::read::job::Job;
use crate::read::text::{self, Value, yaml};
use crate::sheet::{Format, LazySheet};

/// Outside a Unity project, pictures are looked for this many folders up.
const LEVELS_WITHOUT_ASSETS: usize = 2;
/// The GUID is on the second line of a `.meta`.
const GUID_BYTES: u64 = 256;
const OTHER_CURVES: [(&str, &str); 5] = [
    ("m_PositionCurves", "position"),
    ("m_RotationCurves", "rotation"),
    ("m_EulerCurves", "rotation"),
    ("m_ScaleCurves", "scale"),
    ("m_FloatCurves", "other values"),
];

/// The GUID of a picture, and the id of a sprite in it. A key that shows nothing has none.
type SpriteId = Option<(String, String)>;

pub(super) fn read(job: &mut Job, file: &InputFile, text: &str) -> Result<LazySheet> {
    let root = yaml::parse(text).map_err(|cause| file.error(cause))?;
    let clip = root.get("AnimationClip").unwrap_or(&Value::Null);
    let curves: Vec<_> =
        clip.list("m_PPtrCurves").iter().filter(|curve| curve.hint("attribute") == Some("m_Sprite")).collect();
    if curves.is_empty() {
        return Err(file.error(Cause::unsupported("it is a Unity animation, but it has no keys that change a sprite")));
    }
    let name = clip.hint("m_Name").unwrap_or_else(|| split_extension(&file.name()).0.to_owned());
    let settings = clip.get("m_AnimationClipSettings").unwrap_or(&Value::Null);
    let rate = clip.optional("m_SampleRate").filter(|rate: &f64| *rate > 0.0).unwrap_or(60.0);
    let start = settings.optional("m_StartTime").unwrap_or(0.0);
    let time_of = |entry: &Value, key: &str| entry.optional::<f64>(key).map(|time| on_sample(time - start, rate));

    let keys: Vec<Vec<(Duration, SpriteId)>> = curves
        .iter()
        .map(|curve| {
            let keys = curve.list("curve").iter().filter_map(|key| Some((time_of(key, "time")?, sprite_id(key))));
            let mut keys: Vec<_> = keys.collect();
            keys.sort_by_key(|(time, _)| *time);
            keys
        })
        .collect();
    let mut sprites =
        Sprites::find(job, file, keys.iter().flatten().filter_map(|(_, id)| Some(id.as_ref()?.0.as_str())).collect())?;
    let last_key = keys.iter().flatten().map(|(time, _)| *time).max().unwrap_or_default();
    let length = time_of(settings, "m_StopTime")
        .filter(|time| !time.is_zero())
        .unwrap_or(last_key.saturating_add(seconds(rate.recip())));
    let events =
        clip.list("m_Events").iter().filter_map(|event| time_of(event, "time").zip(event.optional("functionName")));
    let markers: Vec<(Duration, String)> = events.collect();
    let marker_bytes: usize = markers.iter().map(|(_, name)| name.len() + 128).sum();

    let mut clips = Vec::new();
    for (curve, keys) in curves.iter().zip(&keys) {
        job.reserve(marker_bytes as u64).map_err(|cause| file.error(cause))?;
        let frames = keys.iter().map(|(time, id)| (*time, sprites.frame(job, file, id))).collect();
        let loops = settings.optional("m_LoopTime").unwrap_or(false);
        let made = Keyed { frames, markers: markers.clone(), length, loops }.clip().map_err(|cause| file.error(cause));
        let path = curve.hint::<String>("path").filter(|_| curves.len() > 1);
        clips.extend(job.forgive(made)?.map(|made| (path.map_or(name.clone(), |path| format!("{path}/{name}")), made)));
    }
    let others: BTreeSet<_> =
        OTHER_CURVES.iter().filter(|(key, _)| !clip.list(key).is_empty()).map(|(_, what)| *what).collect();
    if !others.is_empty() {
        job.warn(file, format!("it also animates {}, which is not applied", Vec::from_iter(others).join(" and ")));
    }
    job.warn_of_mistyped(file, &root);

    let mut builder = SheetBuilder::new(Format::UnityClip, sprites.into_frames(job, file)?);
    builder.add_timed(clips.clone());
    let mut sheet = builder.finish(job, file)?;
    // The file is one animation, so that is what plays by default.
    if let [(_, only)] = &clips[..] {
        sheet.set_clip("all", only.clone())?;
    }
    Ok(sheet)
}

/// Times are floats of 32 bits, so one that is very near a sample is on it.
fn on_sample(time: f64, rate: f64) -> Duration {
    let samples = time * rate;
    seconds(if (samples - samples.round()).abs() < 1e-3 { samples.round() / rate } else { time })
}

fn sprite_id(key: &Value) -> SpriteId {
    let value = key.get("value")?;
    value.hint::<String>("guid").map(|guid| guid.to_ascii_lowercase()).zip(value.hint("fileID"))
}

/// The pictures that a clip uses.
struct Sprites {
    /// Each with all its sprites.
    pages: Vec<Page>,
    /// By GUID, a page's index and its regions by their ids.
    by_guid: HashMap<String, (usize, HashMap<String, usize>)>,
    /// The page and the region of each frame, or `None` for the blank one.
    frames: Vec<Option<(usize, usize)>>,
    indices: HashMap<Option<(usize, usize)>, usize>,
}

impl Sprites {
    /// Searches the clip's folder, and then those above it up to `Assets`, until every picture is found.
    fn find(job: &mut Job, file: &InputFile, mut wanted: BTreeSet<&str>) -> Result<Self> {
        let mut sprites =
            Self { pages: Vec::new(), by_guid: HashMap::new(), frames: Vec::new(), indices: HashMap::new() };
        let is_pictures_meta = |name: &str| {
            let picture = split_extension(name).0;
            has_extension(name, &["meta"])
                && (has_extension(picture, &IMAGE_EXTENSIONS) || has_extension(picture, &["psd", "psb"]))
        };
        for levels in 0..=job.locator.levels_to_folder(file, "Assets").unwrap_or(LEVELS_WITHOUT_ASSETS) {
            if wanted.is_empty() {
                break;
            }
            for meta in job.locator.all_below(file, levels, is_pictures_meta)? {
                let head = text::decode(&meta.head(GUID_BYTES).unwrap_or_default()).0.to_ascii_lowercase();
                if let Some(guid) = head.lines().find_map(|line| wanted.take(line.strip_prefix("guid:")?.trim())) {
                    job.locator.consulted.push(meta.path.clone());
                    sprites.add(job, &meta, guid)?;
                }
            }
        }
        for guid in wanted {
            let cause = Cause::not_found(format!("no picture of the project has the GUID {guid:?} in its .meta"));
            job.warnings.lose(file.error(cause), "its frames are left transparent");
        }
        Ok(sprites)
    }

    fn add(&mut self, job: &mut Job, meta: &InputFile, guid: &str) -> Result<()> {
        match job.read_text(meta).and_then(|text| unity::parse(job, meta, &text)) {
            Ok((page, positions)) => {
                let regions: HashMap<_, _> =
                    page.regions.iter().zip(0..).map(|(region, at)| (region.position, at)).collect();
                let ids = positions.into_iter().filter_map(|(id, position)| Some((id, *regions.get(&position)?)));
                self.by_guid.insert(guid.to_owned(), (self.pages.len(), ids.collect()));
                self.pages.push(page);
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                job.warnings.lose(error, "its frames are left transparent");
            }
            Err(error) => job.warnings.forgive_error(error, "its frames are left transparent")?,
        }
        Ok(())
    }

    fn frame(&mut self, job: &mut Job, file: &InputFile, id: &SpriteId) -> usize {
        let place = id.as_ref().and_then(|(guid, id)| {
            let (page, regions) = self.by_guid.get(guid)?;
            if !regions.contains_key(id) {
                let cause = Cause::not_found(format!("{:?} has no sprite with the id {id}", self.pages[*page].image));
                job.warnings.lose(file.error(cause), "its frame is left transparent");
            }
            Some((*page, *regions.get(id)?))
        });
        *self.indices.entry(place).or_insert_with(|| {
            self.frames.push(place);
            self.frames.len() - 1
        })
    }

    /// The frames that are used, in the order in which they are first shown.
    fn into_frames(mut self, job: &mut Job, file: &InputFile) -> Result<Vec<crate::sheet::LazyFrame>> {
        let Some(&(first_page, first)) = self.frames.iter().flatten().next() else {
            return Err(job.nothing_usable(file));
        };
        let all: Vec<Vec<Region>> = self.pages.iter_mut().map(|page| std::mem::take(&mut page.regions)).collect();
        // The blank frame has the size and the pivot of the first, so that it enlarges no canvas.
        let Region { full_size, pivot, .. } = all[first_page][first];
        let blank = Region { name: "empty".to_owned(), full_size, pivot, ..Region::new(IVec2::ZERO, IVec2::ZERO) };
        for (position, place) in self.frames.iter().enumerate() {
            let (page, region) = place.map_or((first_page, &blank), |(page, region)| (page, &all[page][region]));
            self.pages[page].regions.push(Region { position, ..region.clone() });
        }
        let frames = cut(job, &mut self.pages)?;
        let mut frames: Vec<_> =
            self.pages.iter().flat_map(|page| &page.regions).map(|region| region.position).zip(frames).collect();
        frames.sort_by_key(|(position, _)| *position);
        Ok(frames.into_iter().map(|(_, frame)| frame).collect())
    }
}
