//! A sheet's clips, by name.

use crate::anim::Clip;
use crate::error::{Error, Result};

/// Clips by name, in the order in which they were added.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Clips<F>(pub Vec<(String, Clip<F>)>);

impl<F: Copy> Clips<F> {
    pub fn get(&self, name: &str) -> Result<Clip<F>> {
        let has_short_name = |known: &str| known.rsplit_once('/').is_some_and(|(_, short)| short == name);
        let exact = self.0.iter().find(|(known, _)| known == name);
        let found = exact.or_else(|| self.0.iter().find(|(known, _)| has_short_name(known)));
        if let Some((_, clip)) = found {
            return Ok(clip.clone());
        }
        let names: Vec<&str> = self.0.iter().map(|(known, _)| known.as_str()).collect();
        Err(Error::invalid(format!("there is no clip {name:?}; the sheet has: {}", names.join(", "))))
    }
}
