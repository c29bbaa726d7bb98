//! A renderer's materials, and the families that they form.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::family::{self, MAX_MEMBERS};
use super::material::Material;
use crate::error::{Error, Result};
use crate::id::{MaterialId, next_serial};

#[derive(Debug, Default)]
pub(crate) struct Materials {
    pub live: HashMap<MaterialId, Material>,
    /// The names of removed materials, for messages.
    removed: HashMap<MaterialId, String>,
    /// Each has an id, so that it has pipelines as any material does.
    pub families: Vec<(MaterialId, Material)>,
    /// Set when a material has been added or removed since the families were formed. It is a function and not a flag,
    /// so that a page with no materials leaves out the WGSL parser, which is a third of its download.
    pending: Option<FormFamilies>,
}

type FormFamilies = fn(&mut Materials) -> Result<Vec<MaterialId>>;

impl Materials {
    /// A material, a family, or the built-in outline.
    pub fn get(&self, id: MaterialId) -> Result<&Material> {
        static OUTLINE: LazyLock<Material> = LazyLock::new(Material::outline);
        if id == MaterialId::OUTLINE {
            return Ok(&OUTLINE);
        }
        let family = || self.families.iter().find(|(known, _)| *known == id).map(|(_, family)| family);
        self.live.get(&id).or_else(family).ok_or_else(|| missing(self.removed.get(&id)))
    }

    pub fn get_mut(&mut self, id: MaterialId) -> Result<&mut Material> {
        self.live.get_mut(&id).ok_or_else(|| missing(self.removed.get(&id)))
    }

    pub fn add(&mut self, material: Material) -> Result<MaterialId> {
        let id = MaterialId(next_serial()?);
        self.live.insert(id, material);
        self.pending = Some(Self::form_families);
        Ok(id)
    }

    /// Returns the family that had the old source, which has ended.
    pub fn replace(&mut self, id: MaterialId, source: &str) -> Result<Option<MaterialId>> {
        self.get_mut(id)?.recompile(source)?;
        self.pending = Some(Self::form_families);
        let family = self.family_of(id).map(|(family, _)| family);
        self.families.retain(|(known, _)| Some(*known) != family);
        Ok(family)
    }

    pub fn remove(&mut self, id: MaterialId) {
        if let Some(material) = self.live.remove(&id) {
            self.removed.insert(id, material.name);
            self.pending = Some(Self::form_families);
        }
    }

    /// A material's family, and its number there.
    pub fn family_of(&self, material: MaterialId) -> Option<(MaterialId, u32)> {
        self.families.iter().find_map(|(id, family)| {
            let index = family.members.iter().position(|member| *member == material)?;
            Some((*id, index as u32 + 1))
        })
    }

    /// Returns the ids of the families that have ended.
    pub fn update_families(&mut self) -> Result<Vec<MaterialId>> {
        self.pending.take().map_or(Ok(Vec::new()), |form_families| form_families(self))
    }

    /// Groups the materials in the order in which they were added.
    fn form_families(&mut self) -> Result<Vec<MaterialId>> {
        let mut candidates: Vec<_> = self.live.iter().map(|(id, material)| (*id, material)).collect();
        candidates.retain(|(_, material)| family::can_join(material));
        candidates.sort_by_cached_key(|(id, _)| id.0.get() as usize);
        let mut old = std::mem::take(&mut self.families);
        for members in candidates.chunks(MAX_MEMBERS) {
            let is_same = |family: &Material| family.members.iter().eq(members.iter().map(|(id, _)| id));
            if let Some(index) = old.iter().position(|(_, family)| is_same(family)) {
                self.families.push(old.swap_remove(index));
            } else if let Some(family) = family::join(members) {
                self.families.push((MaterialId(next_serial()?), family));
            }
        }
        Ok(old.into_iter().map(|(id, _)| id).collect())
    }
}

fn missing(name: Option<&String>) -> Error {
    Error::invalid(match name {
        Some(name) => format!("the material {name:?} was removed"),
        None => "a material belongs to another renderer".to_owned(),
    })
}
