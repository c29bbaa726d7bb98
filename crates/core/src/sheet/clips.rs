//! A sheet's clips, by name.

use crate::anim::Clip;
use crate::error::{Error, Result};

/// Clips by name, in the order in which they were added.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Clips<F>(pub Vec<(String, Clip<F>)>);

impl<F: Copy> Clips<F> {
    pub fn get(&self, name: &str) -> Result<Clip<F>> {
        let found = self.0.iter().find(|(existing, _)| existing == name);
        let found =
            found.or_else(|| self.0.iter().find(|(known, _)| known.rsplit_once('/').is_some_and(|it| it.1 == name)));
        found.map(|(_, clip)| clip.clone()).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|(existing, _)| existing.as_str()).collect();
            Error::invalid(format!("there is no clip {name:?}; the sheet has: {}", names.join(", ")))
        })
    }

    pub fn map<G>(&self, convert: impl Fn(F) -> G) -> Clips<G> {
        Clips(self.0.iter().map(|(name, clip)| (name.clone(), clip.map(&convert))).collect())
    }
}
