//! Replaces a sheet while it is in use, and keeps track of what its older frame ids now stand for.

use std::collections::{BTreeMap, HashMap};

use super::store::PictureStore;
use super::{Atlas, SheetHandle};
use crate::error::Result;
use crate::id::FrameId;
use crate::reload::Replacements;
use crate::sheet::Sheet;

/// The sheets of an atlas that have been replaced.
#[derive(Default)]
pub(super) struct Replaced {
    /// By the identity that their editions share.
    sheets: HashMap<usize, ReplacedSheet>,
    pub frames: Replacements,
    /// The atlas's revision after the last replacement, or 0.
    pub revision: u64,
}

struct ReplacedSheet {
    latest: SheetHandle,
    /// By serial number, the frames of which a program may hold an outdated id. A deleted one has its last name and index.
    outdated: BTreeMap<u32, Option<(String, usize)>>,
    /// Their current ids.
    current: Vec<(u32, FrameId)>,
}

impl Atlas {
    /// Puts `sheet` in the place of another, as after its file was saved again.
    ///
    /// All that came from the old sheet shows the new one's pictures, pivots and timing from now on: frame ids, clips,
    /// players, controllers, parts, puppets, emitters, retained layers, and the tiles of maps. Each is matched by its
    /// name, and a frame that was renamed by its order. The id of a deleted frame draws the frame before it, if their
    /// names differ only in numbers, and otherwise nothing. A sheet that was removed comes back.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    #[doc(alias = "hot reload")]
    pub fn replace(&mut self, handle: &mut SheetHandle, sheet: Sheet) -> Result<()> {
        let old = handle.with_latest(SheetHandle::clone);
        let (reused, deleted) = match_frames(&old, &sheet);
        for &index in &deleted {
            self.discard(old.frames()[index].serial());
        }
        *handle = self.add_frames(sheet, &reused, Some(&old))?;
        self.rearrange(PictureStore::give_back_room);

        let record = self.replaced.sheets.remove(&old.0.latest.identity());
        let mut outdated = record.map(|record| record.outdated).unwrap_or_default();
        for (index, frame) in old.frames().iter().enumerate() {
            match handle.index_of(*frame) {
                Some(new) if handle.frames()[new].is_identical(*frame) => {}
                Some(_) => _ = outdated.insert(frame.serial(), None),
                None => _ = outdated.insert(frame.serial(), Some((old.0.names[index].clone(), index))),
            }
        }
        let record = ReplacedSheet { current: current_ids(&outdated, handle), latest: handle.clone(), outdated };
        self.replaced.sheets.insert(old.0.latest.identity(), record);
        self.replaced.list_frames(self.revision);
        Ok(())
    }

    /// Frees a sheet's space. Its frames draw nothing from now on. The texture shrinks if much of it is left empty.
    pub fn remove(&mut self, handle: &SheetHandle) {
        let record = self.replaced.sheets.remove(&handle.0.latest.identity());
        self.remove_frames(record.as_ref().map_or(handle, |record| &record.latest).frames());
        if record.is_some() {
            self.replaced.list_frames(self.revision);
        }
    }

    /// The id of a frame with the size and the pivot that it has now, after any [`replace`](Self::replace). Drawing and
    /// picking do this themselves.
    pub fn current(&self, frame: FrameId) -> FrameId {
        self.replaced.frames.current(frame)
    }
}

impl Replaced {
    fn list_frames(&mut self, revision: u64) {
        let mut entries: Vec<_> = self.sheets.values().flat_map(|sheet| &sheet.current).copied().collect();
        entries.sort_unstable_by_key(|(serial, _)| *serial);
        self.frames.set(entries);
        self.revision = revision;
    }
}

/// For each new frame, the old one whose id it takes. Also the indices of the old frames that are left over.
fn match_frames(old: &SheetHandle, new: &Sheet) -> (Vec<Option<FrameId>>, Vec<usize>) {
    let mut by_name = HashMap::<&str, Vec<usize>>::new();
    for (index, name) in old.0.names.iter().enumerate().rev() {
        by_name.entry(name).or_default().push(index);
    }
    let same: Vec<Option<usize>> = new.frames.iter().map(|frame| by_name.get_mut(&*frame.name)?.pop()).collect();
    let mut unmatched: Vec<usize> = by_name.into_values().flatten().collect();
    unmatched.sort_unstable();
    let mut unmatched = unmatched.into_iter();
    let reused = same.into_iter().map(|same| Some(old.frames()[same.or_else(|| unmatched.next())?])).collect();
    (reused, unmatched.collect())
}

fn current_ids(outdated: &BTreeMap<u32, Option<(String, usize)>>, sheet: &SheetHandle) -> Vec<(u32, FrameId)> {
    let series_of = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    let mut by_name = HashMap::new();
    let mut by_series = HashMap::<String, Vec<usize>>::new();
    if outdated.values().any(Option::is_some) {
        for (index, name) in sheet.0.names.iter().enumerate() {
            by_name.insert(name, index);
            by_series.entry(series_of(name)).or_default().push(index);
        }
    }
    // A deleted frame may have come back since, under a new id.
    let stand_in = |name: &String, index: usize| {
        by_name.get(name).copied().or_else(|| {
            let series = by_series.get(&series_of(name))?;
            Some(series[series.partition_point(|other| *other < index).saturating_sub(1)])
        })
    };
    let current = outdated.iter().filter_map(|(&serial, deleted)| {
        let index = match deleted {
            Some((name, index)) => stand_in(name, *index),
            None => sheet.index_of(FrameId::new(serial, glam::UVec2::ONE)),
        };
        Some((serial, sheet.frames()[index?]))
    });
    current.collect()
}
