//! Makes the clips that a project lists.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::assemble::{Assembly, at_line};
use super::names::{Found, Names, numbers};
use super::plan::{ClipPlan, Plan};
use crate::anim::{Clip, Direction, Repeat, Timing};
use crate::cutting::Cutting;
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::read::Job;
use crate::sheet::DEFAULT_DURATION;

/// An upper bound on the memory for one place or marker of a clip.
const ENTRY_BYTES: u64 = 64;

pub(super) fn apply(job: &mut Job, file: &InputFile, plan: &Plan, assembly: &mut Assembly) -> Result<()> {
    let originals = assembly.sheet.clips.clone();
    let all = originals.get("all")?;
    let in_source = InSource::new(&all);
    let mut indices: HashMap<String, usize> =
        originals.0.iter().enumerate().map(|(index, (name, _))| (name.clone(), index)).collect();
    let mut used = HashSet::new();
    for clip in &plan.clips {
        let mut maker = Maker { job, file, plan: clip, names: &assembly.names };
        let original = indices.get(&clip.name).and_then(|&index| originals.0.get(index)).map(|(_, clip)| clip);
        let made = maker.make(original, &in_source).map_err(|error| at_line(error, file, clip.line))?;
        let Some((places, made)) = made else { continue };
        if clip.frames.is_some() {
            used.extend(made.frames().iter().copied());
        }
        assembly.places.insert(clip.name.clone(), places);
        let clips = &mut assembly.sheet.clips.0;
        match *indices.entry(clip.name.clone()).or_insert(clips.len()) {
            index if index < clips.len() => clips[index].1 = made,
            _ => clips.push((clip.name.clone(), made)),
        }
    }
    // A row's name is only a stand-in, until the artist makes a clip of its frames.
    let has_rows = plan.sources.iter().any(|source| source.cutting.is_some_and(Cutting::makes_row_clips));
    let is_row = |name: &str| has_rows && name.rsplit('/').next().is_some_and(|name| name.starts_with("row "));
    let is_replaced = |clip: &Clip<usize>| clip.frames().iter().any(|frame| used.contains(frame));
    assembly
        .sheet
        .clips
        .0
        .retain(|(name, clip)| assembly.places.contains_key(name) || !(is_row(name) && is_replaced(clip)));
    Ok(())
}

/// What each frame has in the sources' clip `all`. It keeps that in a clip that the project makes.
struct InSource<'a> {
    durations: HashMap<usize, Duration>,
    markers: HashMap<usize, Vec<&'a str>>,
}

impl<'a> InSource<'a> {
    fn new(all: &'a Clip<usize>) -> Self {
        let mut markers = HashMap::<_, Vec<_>>::new();
        for (index, name) in all.markers() {
            markers.entry(all.frames()[*index]).or_default().push(&**name);
        }
        Self { durations: all.frames().iter().copied().zip(all.durations().iter().copied()).collect(), markers }
    }
}

struct Maker<'a> {
    job: &'a mut Job,
    file: &'a InputFile,
    plan: &'a ClipPlan,
    names: &'a Names,
}

impl Maker<'_> {
    fn warn(&mut self, message: String) {
        self.job.warn(self.file, format!("line {}: the clip {:?} {message}", self.plan.line, self.plan.name));
    }

    fn reserve(&mut self, entries: usize) -> Result<()> {
        self.job.reserve(entries as u64 * ENTRY_BYTES).map_err(|cause| self.file.error(cause))
    }

    fn counted(&mut self, found: Result<Found, Cause>) -> Result<Found> {
        let found = found.map_err(|cause| self.file.error(cause))?;
        self.reserve(found.len())?;
        Ok(found)
    }

    fn listed(&mut self, lists: &[String]) -> Result<Found> {
        let mut places = Found::new();
        for list in lists {
            let found = self.counted(self.names.find(list))?;
            if found.contains(&None) {
                self.warn(format!("names frames that are not there, in {list:?}; they are left out"));
            }
            places.extend(found);
        }
        Ok(places)
    }

    /// The indices into the clip that a key names. Numbers are places in the list, and anything else names frames.
    fn indices(&mut self, key: &str, places: &Places, what: &str) -> Result<Vec<usize>> {
        let indices: Vec<usize> = match numbers(key, &(0..places.indices.len())) {
            Some(found) => self.counted(found)?.into_iter().filter_map(|place| places.indices[place?]).collect(),
            None => {
                let frames = self.counted(self.names.find(key))?.into_iter().flatten().collect::<HashSet<_>>();
                frames.iter().filter_map(|frame| places.by_frame.get(frame)).flatten().copied().collect()
            }
        };
        self.reserve(indices.len())?;
        if indices.is_empty() {
            self.warn(format!("has no frame {key:?}, so its {what} there is not used"));
        }
        Ok(indices)
    }

    /// The clip, and the frame in each of its listed places. It is `None` if it has lost all its frames.
    fn make(
        &mut self,
        original: Option<&Clip<usize>>,
        in_source: &InSource<'_>,
    ) -> Result<Option<(Found, Clip<usize>)>> {
        let plan = self.plan;
        let (listed, base) = match (&plan.frames, original) {
            (Some(lists), _) => (self.listed(lists)?, None),
            (None, Some(clip)) => (clip.frames().iter().copied().map(Some).collect(), Some(clip)),
            (None, None) => {
                self.warn("lists no `frames`, and no source has a clip of that name; it is left out".to_owned());
                return Ok(None);
            }
        };
        let frames: Vec<usize> = listed.iter().flatten().copied().collect();
        if frames.is_empty() {
            return Ok(None);
        }
        let mut durations = match (plan.rate, base) {
            (Some(rate), _) => Clip::new(frames.iter().copied(), Timing::Rate(rate))?.durations().to_vec(),
            (None, Some(base)) => base.durations().to_vec(),
            (None, None) => {
                frames.iter().map(|frame| *in_source.durations.get(frame).unwrap_or(&DEFAULT_DURATION)).collect()
            }
        };
        let places = Places::new(&listed);
        for (key, duration) in &plan.durations {
            for index in self.indices(key, &places, "duration")? {
                durations[index] = *duration;
            }
        }
        let mut markers: Vec<(usize, &str)> =
            base.iter().flat_map(|base| base.markers()).map(|(index, name)| (*index, &**name)).collect();
        if base.is_none() {
            for (index, frame) in frames.iter().enumerate() {
                let names = in_source.markers.get(frame).map_or(&[][..], Vec::as_slice);
                self.reserve(names.iter().map(|name| 1 + name.len() / ENTRY_BYTES as usize).sum())?;
                markers.extend(names.iter().map(|name| (index, *name)));
            }
        }
        for (key, names) in &plan.markers {
            for index in self.indices(key, &places, "marker")? {
                self.reserve(names.iter().map(|name| 1 + name.len() / ENTRY_BYTES as usize).sum())?;
                markers.extend(names.iter().map(|name| (index, name.as_str())));
            }
        }
        let clip = Clip::new(frames, Timing::PerFrame(durations))?.with_markers(markers)?;
        let direction = plan.direction.or(base.map(Clip::direction)).unwrap_or(Direction::Forward);
        let repeat = plan.repeat.or(base.map(Clip::repeat)).unwrap_or(Repeat::Forever);
        Ok(Some((listed, clip.with_direction(direction).with_repeat(repeat))))
    }
}

/// Where the listed places are in the clip, which lacks those whose frames are lost.
struct Places {
    indices: Vec<Option<usize>>,
    by_frame: HashMap<usize, Vec<usize>>,
}

impl Places {
    fn new(listed: &Found) -> Self {
        let mut places = Self { indices: Vec::new(), by_frame: HashMap::new() };
        let mut count = 0;
        for frame in listed {
            places.indices.push(frame.map(|_| count));
            if let Some(frame) = frame {
                places.by_frame.entry(*frame).or_default().push(count);
                count += 1;
            }
        }
        places
    }
}
