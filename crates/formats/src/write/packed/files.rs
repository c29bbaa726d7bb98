//! Names the files of a packed sheet, and finds those that an earlier export of it leaves over.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::write::output::neighbours::{Entry, OldSheet, needed_by};
use crate::write::output::{Output, OutputFile, signature};
use crate::write::transaction::parent_of;

pub(super) struct SheetFiles<'a> {
    description: &'a Path,
    /// Whether each page after the first has a JSON file of its own.
    has_packs: bool,
    /// The sheet that is being replaced. It is `None` if the output is in memory.
    old: Option<OldSheet>,
    pub pages: Vec<PathBuf>,
    normal_maps: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl<'a> SheetFiles<'a> {
    pub fn new(description: &'a Path, has_packs: bool, output: &Output) -> Self {
        let old = output.is_on_disk().then(|| OldSheet::read(description));
        Self { description, has_packs, old, pages: Vec::new(), normal_maps: Vec::new(), warnings: Vec::new() }
    }

    /// Names the next page: `hero.png`, `hero.2.png` and so on, for `hero.tres`. If another sheet has that file, it is
    /// `hero.tres.png` instead, and later exports keep that name.
    pub fn add_page(&mut self, output: &mut Output) -> Result<PathBuf> {
        let ending = if self.pages.is_empty() { "png".to_owned() } else { format!("{}.png", self.pages.len() + 1) };
        let usual = self.description.with_extension(&ending);
        let long = self.description.with_added_extension(&ending);
        let page = if self.old.as_ref().is_some_and(|old| old.has(&long)) {
            long
        } else if output.claimed.contains(&Entry::at(&usual)) {
            // Another export of the same build has it.
            long
        } else if let Some((taken, owner)) = self.conflict(&usual, output) {
            let [taken, owner, long_name] = [&taken, &owner, &long].map(|path| signature::of_frame(path));
            self.warnings.push(format!("{taken} belongs to the sheet {owner}, so this one's page is {long_name}"));
            long
        } else {
            self.pages.push(usual.clone());
            return Ok(usual);
        };
        if let Some((taken, owner)) = self.conflict(&page, output) {
            return Err(needed_by(&taken, &owner));
        }
        self.pages.push(page.clone());
        Ok(page)
    }

    /// Adds a normal map for each page.
    pub fn add_normal_maps(&mut self, output: &mut Output) -> Result<Vec<OutputFile>> {
        self.normal_maps = self.pages.iter().map(|page| normal_map_of(page)).collect();
        for path in &self.normal_maps {
            if let Some(owner) = self.old.as_ref().and_then(|old| output.neighbours.other_owner(path, old)) {
                return Err(needed_by(path, &owner));
            }
        }
        self.normal_maps.iter().map(|path| output.add_part(path)).collect()
    }

    /// A file that the next page would take if it had this name, and the other sheet that has that file.
    fn conflict(&self, page: &Path, output: &mut Output) -> Option<(PathBuf, PathBuf)> {
        let old = self.old.as_ref()?;
        let pack = (self.has_packs && !self.pages.is_empty()).then(|| page.with_extension("json"));
        let mut files = std::iter::once(page.to_owned()).chain(pack);
        files.find_map(|file| Some((file.clone(), output.neighbours.other_owner(&file, old)?)))
    }

    /// Has the commit remove the old sheet's files that we wrote and that nothing needs now. It warns of the others.
    pub fn remove_surplus(&mut self, output: &mut Output) -> Result<()> {
        let Some(old) = &self.old else { return Ok(()) };
        let mut needed = HashSet::from([signature::of_frame(self.description)]);
        for page in &self.pages {
            needed.insert(signature::of_frame(page));
            needed.insert(signature::of_frame(&page.with_extension("json")));
        }
        needed.extend(self.normal_maps.iter().map(|path| signature::of_frame(path)));
        let stem = format!("{}.", self.description.file_stem().unwrap_or_default().display());
        for file in &old.files {
            let name = signature::of_frame(file);
            if needed.contains(&name) {
                continue;
            }
            if output.neighbours.other_owner(file, old).is_some() {
                needed.insert(name);
            } else if name.starts_with(&stem) && !is_part_of(file, self.description) {
                self.warnings.push(format!("{name:?} is no longer part of it, and is kept, since it may be your own"));
            }
        }
        let description = self.description.to_owned();
        // The sheet is read again, since another export may have replaced it in the meantime.
        let surplus = move || {
            let mut files = OldSheet::read(&description).files;
            files.extend(files.iter().map(|page| normal_map_of(page)).collect::<Vec<_>>());
            files.retain(|file| !needed.contains(&signature::of_frame(file)) && is_part_of(file, &description));
            files.sort();
            files.dedup();
            Ok(files)
        };
        output.remove(parent_of(self.description), Box::new(surplus))
    }
}

/// `hero_n.png` for `hero.png`, as TexturePacker names it.
pub(super) fn normal_map_of(page: &Path) -> PathBuf {
    let mut name = page.file_stem().unwrap_or_default().to_owned();
    name.push("_n.png");
    page.with_file_name(name)
}

/// Whether we wrote this file beside the sheet, as a page of it or as the JSON of such a page.
fn is_part_of(file: &Path, sheet: &Path) -> bool {
    let is_beside = parent_of(file) == parent_of(sheet);
    is_beside && signature::sheet_of(&file.with_extension("png")) == Some(signature::of_frame(sheet))
}
