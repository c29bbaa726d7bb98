//! DragonBones JSON, versions 5.0 and 5.5: `x_ske.json`, with `x_tex.json` and its picture beside it.

mod animation;
mod armature;
mod display;
mod tweens;
mod values;

use std::collections::{BTreeSet, HashMap};

use super::draft::Draft;
use super::file::File;
use super::job::Job;
use super::json::Json;
use super::names::{UniqueNames, folded, split_extension};
use super::packed::dragonbones::{self as textures, Texture};
use super::{locate, text};
use crate::error::Result;
use crate::sheet::Sheet;
use crate::skeleton::{MAX_DEPTH, Skeleton};

/// What a part of a skeleton costs in memory at most, by the time that it is in an atlas.
const PART_BYTES: u64 = 512;
const MAX_NAME_BYTES: usize = 256;
const MAX_KEYS: usize = 64;

/// Whether a file of this name, which begins like this, holds armatures.
pub(super) fn recognise(name: &str, start: &[u8]) -> bool {
    let text = text::decode(start).0.to_ascii_lowercase();
    let has_key = |key| text.split(key).skip(1).any(|after: &str| after.trim_start().starts_with(':'));
    text.trim_start().starts_with('{')
        && (["\"armature\"", "\"textureatlas\""].into_iter().any(has_key) || folded(name).ends_with("_ske.json"))
}

pub(super) fn read<'a>(job: &mut Job<'a>, file: &File<'a>) -> Result<Sheet> {
    let blame = |cause: String| file.error(cause);
    let root = Json::parse(&text::read(job, file)?).map_err(blame)?;
    if textures::is_spine(&root) {
        return Err(file.error(textures::SPINE));
    }
    check_sizes(&root).map_err(blame)?;
    check_version(job, file, &root).map_err(blame)?;
    let armatures = root.list("armature").map_err(blame)?;
    if armatures.is_empty() {
        return Err(file.error("it has no armatures"));
    }
    let atlases = find_atlases(job, file, &root)?;
    let embedded = root.get("textureAtlas").map(|all| all.read("").unwrap_or(std::slice::from_ref(all)));
    let embedded = embedded.unwrap_or_default().iter().map(|atlas| (file, atlas));
    let (frames, textures) = textures::cut(job, embedded.chain(atlases.iter().map(|(file, root)| (file, root))))?;

    let mut names = UniqueNames::default();
    let name = |armature: &Json| Ok(names.claim(&armature.optional::<String>("name")?.unwrap_or_default()));
    let names: Vec<String> = armatures.iter().map(name).collect::<Result<_, String>>().map_err(blame)?;
    let mut reader = Reader {
        rate: root.optional("frameRate").map_err(blame)?.filter(|rate| *rate > 0.0).unwrap_or(24.0),
        sources: names.iter().map(String::as_str).zip(armatures).collect(),
        job,
        textures,
        built: HashMap::new(),
        defaults: HashMap::new(),
        open: Vec::new(),
        unsupported: BTreeSet::new(),
    };
    let skeletons = names.iter().map(|name| Ok((name.clone(), reader.skeleton(name)?)));
    let skeletons = skeletons.collect::<Result<_, String>>().map_err(blame)?;
    for feature in reader.unsupported {
        job.warn(file, format!("{feature} is not supported, and is left out"));
    }
    let mut sheet = Draft::new("dragonbones", frames).finish(job, file)?;
    sheet.skeletons = skeletons;
    Ok(sheet)
}

/// Names are copied for each use, and keys are searched for each, so both have to be few.
fn check_sizes(json: &Json) -> Result<(), String> {
    match json {
        Json::Text(text) if text.len() > MAX_NAME_BYTES => {
            Err(format!("the name {json} is longer than the limit of {MAX_NAME_BYTES} bytes"))
        }
        Json::Object(entries) if entries.len() > MAX_KEYS => {
            Err(format!("an object has {} keys, over the limit of {MAX_KEYS}", entries.len()))
        }
        Json::Object(entries) => {
            let is_unread = |key: &str| ["userData", "strings", "data"].iter().any(|it| key.eq_ignore_ascii_case(it));
            entries.iter().filter(|(key, _)| !is_unread(key)).try_for_each(|(_, value)| check_sizes(value))
        }
        Json::List(items) => items.iter().try_for_each(check_sizes),
        _ => Ok(()),
    }
}

fn check_version(job: &mut Job<'_>, file: &File<'_>, root: &Json) -> Result<(), String> {
    let version = root.optional::<f64>("compatibleVersion").ok().flatten();
    match version.or(root.optional("version").ok().flatten()) {
        None | Some(5.0 | 5.5) => {}
        // Their bones are placed in the armature's space and not in their parents'.
        Some(old @ ..4.0) => return Err(format!("version {old:.1} is not supported; export it again as 5.5")),
        Some(other) => job.warn(file, format!("version {other:.1} is not supported, and is read as 5.5")),
    }
    if root.optional("isGlobal")? == Some(true) {
        return Err("\"isGlobal\" places are not supported; export it again as 5.5".to_owned());
    }
    Ok(())
}

/// `x_tex.json`, or `x_tex_0.json` and those after it, for the file's own name or the one in it.
fn find_atlases<'a>(job: &mut Job<'a>, file: &File<'a>, root: &Json) -> Result<Vec<(File<'a>, Json)>> {
    if root.get("textureAtlas").is_some() {
        return Ok(Vec::new());
    }
    let name = file.name();
    let stem = split_extension(&name).0;
    let at = stem.to_ascii_lowercase().rfind("_ske").unwrap_or(stem.len());
    // What follows is a copy's mark, such as " (1)".
    let (stem, mark) = (&stem[..at], stem.get(at + "_ske".len()..).unwrap_or_default());
    let inner = root.optional::<String>("name").ok().flatten().filter(|name| !name.contains(['/', '\\']));
    let mut stems = vec![(format!("{stem}_tex"), mark), (format!("{stem}_tex"), "")];
    stems.extend(inner.map(|name| (format!("{name}_tex"), "")).into_iter().chain([("texture".to_owned(), "")]));
    stems.dedup();
    for (stem, mark) in stems {
        let mut found = Vec::from_iter(locate::beside(job, file, &format!("{stem}{mark}.json"))?);
        if found.is_empty() {
            while let Some(next) = locate::beside(job, file, &format!("{stem}_{}{mark}.json", found.len()))? {
                found.push(next);
            }
        }
        if !found.is_empty() {
            let parse = |atlas: File<'a>| {
                let root = Json::parse(&text::read(job, &atlas)?).map_err(|cause| atlas.error(cause))?;
                Ok((atlas, root))
            };
            return found.into_iter().map(parse).collect();
        }
    }
    Err(file.error(format!("its textures are missing: put {stem}_tex.json and its picture beside it")))
}

/// What the armatures of one file share.
struct Reader<'r, 'a> {
    job: &'r mut Job<'a>,
    /// Frames a second, where an armature does not say.
    rate: f64,
    textures: HashMap<String, Texture>,
    sources: HashMap<&'r str, &'r Json>,
    built: HashMap<String, Skeleton<usize>>,
    /// The animation that each of those starts on when it is nested.
    defaults: HashMap<String, Option<String>>,
    /// The armatures that are being built, each nested in the one before.
    open: Vec<String>,
    unsupported: BTreeSet<String>,
}

impl Reader<'_, '_> {
    fn skeleton(&mut self, name: &str) -> Result<Skeleton<usize>, String> {
        if let Some(known) = self.built.get(name) {
            return Ok(known.clone());
        }
        let source = *self.sources.get(name).ok_or_else(|| format!("there is no armature {name:?}"))?;
        if self.open.iter().any(|open| open == name) {
            return Err(format!("the armature {name:?} is nested in itself"));
        }
        if self.open.len() == MAX_DEPTH {
            return Err(format!("skeletons may be nested {MAX_DEPTH} deep at most"));
        }
        self.open.push(name.to_owned());
        let skeleton = values::within("armature", name, self.armature(source))?;
        self.open.pop();
        self.job.reserve(skeleton.size() as u64 * PART_BYTES)?;
        self.defaults.insert(name.to_owned(), values::started_animation(source.list("defaultActions")?)?);
        self.built.insert(name.to_owned(), skeleton.clone());
        Ok(skeleton)
    }

    /// Notes a feature, to warn of it once.
    fn leave_out(&mut self, feature: impl Into<String>) {
        self.unsupported.insert(feature.into());
    }

    /// The same for each of these keys that `json` has, unless it is an empty list.
    fn leave_out_keys(&mut self, json: &Json, features: &[(&str, &str)]) {
        for (key, feature) in features {
            if json.get(key).is_some_and(|value| !matches!(value, Json::List(items) if items.is_empty())) {
                self.leave_out(format!("{feature} ({key:?})"));
            }
        }
    }
}
