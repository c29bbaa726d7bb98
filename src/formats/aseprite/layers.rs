//! Which layers are shown.

use super::Layer;
use crate::formats::Import;
use crate::formats::names::folded;

/// The layer and the groups that it is in, innermost first.
pub(super) fn lineage(layers: &[Layer], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |&index| layers[index].parent)
}

/// Each layer as `group/name`.
pub(super) fn paths(layers: &[Layer]) -> Vec<String> {
    let mut paths: Vec<String> = Vec::new();
    for Layer { name, parent, .. } in layers {
        // Cut short, or long names in deep groups would take memory out of all proportion.
        paths.push(parent.map_or_else(|| name.clone(), |parent| format!("{:.1024}/{name}", paths[parent])));
    }
    paths
}

/// Whether each layer is drawn.
pub(super) fn choose(layers: &[Layer], import: &Import) -> Result<Vec<bool>, String> {
    let (picked, hidden) = (matching(layers, &import.layers)?, matching(layers, &import.hidden_layers)?);
    let is_shown = |index: usize| {
        // The eye of a layer that is picked does not count, nor do those of the groups above it.
        let decisive = lineage(layers, index).find(|&at| picked[at] || !layers[at].visible);
        decisive.map_or(import.layers.is_empty(), |at| picked[at])
            && (picked[index] || !layers[index].is_reference)
            && !lineage(layers, index).any(|at| hidden[at])
    };
    Ok((0..layers.len()).map(is_shown).collect())
}

fn matching(layers: &[Layer], names: &[String]) -> Result<Vec<bool>, String> {
    let mut marks = vec![false; layers.len()];
    let paths = paths(layers);
    for name in names {
        let find = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..layers.len()).filter(|&at| same(&paths[at]) || same(&layers[at].name)).collect()
        };
        let mut found = find(&|known| known == name);
        if found.is_empty() {
            found = find(&|known| folded(known) == folded(name));
        }
        if found.is_empty() {
            return Err(format!("there is no layer {name:?}; the file has: {}", paths.join(", ")));
        }
        found.into_iter().for_each(|at| marks[at] = true);
    }
    Ok(marks)
}
