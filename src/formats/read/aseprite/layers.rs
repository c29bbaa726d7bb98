//! Decides which Aseprite layers are drawn.

use super::document::Layer;
use crate::error::Cause;
use crate::formats::names::fold_case;
use crate::formats::read::options::Import;

/// The layer and the groups that it is in, innermost first.
pub(super) fn self_and_ancestors(layers: &[Layer], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |&index| layers[index].parent)
}

/// Each layer's path, as `group/name`.
pub(super) fn paths(layers: &[Layer]) -> Vec<String> {
    let mut paths: Vec<String> = Vec::new();
    for Layer { name, parent, .. } in layers {
        // Truncate the parent's path, or long names in deep groups would take far more memory than the file.
        paths.push(parent.map_or_else(|| name.clone(), |parent| format!("{:.1024}/{name}", paths[parent])));
    }
    paths
}

/// Whether each layer is drawn.
pub(super) fn visibility(layers: &[Layer], import: &Import) -> Result<Vec<bool>, Cause> {
    let (selected, hidden) = (matching(layers, &import.layers)?, matching(layers, &import.hidden_layers)?);
    let is_shown = |index: usize| {
        // A selected layer is drawn even if it, or a group above it, is hidden in the file.
        let decisive = self_and_ancestors(layers, index).find(|&at| selected[at] || !layers[at].visible);
        decisive.map_or(import.layers.is_empty(), |at| selected[at])
            && (selected[index] || !layers[index].is_reference)
            && !self_and_ancestors(layers, index).any(|at| hidden[at])
    };
    Ok((0..layers.len()).map(is_shown).collect())
}

fn matching(layers: &[Layer], names: &[String]) -> Result<Vec<bool>, Cause> {
    let mut matches = vec![false; layers.len()];
    let paths = paths(layers);
    for name in names {
        let find = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..layers.len()).filter(|&at| same(&paths[at]) || same(&layers[at].name)).collect()
        };
        let mut found = find(&|known| known == name);
        if let Some(path) = name.strip_prefix('/').filter(|_| found.is_empty()) {
            found = (0..layers.len()).filter(|&at| paths[at] == path).collect();
        }
        if found.is_empty() {
            found = find(&|known| fold_case(known) == fold_case(name));
        }
        if found.is_empty() {
            let known = paths.join(", ");
            return Err(Cause::invalid_input(format!("there is no layer {name:?}; the file has: {known}")));
        }
        found.into_iter().for_each(|at| matches[at] = true);
    }
    Ok(matches)
}
