//! Decides which layers of an Aseprite file or a map are drawn.

use crate::error::Cause;
use crate::names::fold_case;
use crate::read::options::Import;

/// Each layer repeats the names of its groups, so the paths can take far more memory than the file.
const MAX_PATH_BYTES: usize = 16 << 20;

/// A layer that may be in a group.
pub(super) trait Nested {
    fn name(&self) -> &str;

    /// The index of its group, which comes before it.
    fn parent(&self) -> Option<usize>;

    fn is_visible(&self) -> bool;

    /// Whether it is drawn only if it is selected by its own name, and not through its group.
    fn is_reference(&self) -> bool {
        false
    }
}

/// The layer and the groups that it is in, innermost first.
pub(super) fn self_and_ancestors(layers: &[impl Nested], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |&index| layers[index].parent())
}

/// Each layer's path, as `group/name`.
pub(super) fn paths(layers: &[impl Nested]) -> Result<Vec<String>, Cause> {
    let mut paths: Vec<String> = Vec::new();
    let mut bytes = 0;
    for layer in layers {
        let name = layer.name();
        let path = layer.parent().map_or_else(|| name.to_owned(), |parent| format!("{}/{name}", paths[parent]));
        bytes += path.len();
        if bytes > MAX_PATH_BYTES {
            let limit = MAX_PATH_BYTES >> 20;
            return Err(Cause::past_limit(format!(
                "the paths of its layers take over {limit} MiB, which is the limit"
            )));
        }
        paths.push(path);
    }
    Ok(paths)
}

/// Whether each layer is drawn.
pub(super) fn visibility(layers: &[impl Nested], import: &Import) -> Result<Vec<bool>, Cause> {
    let selected = matching(layers, &import.layers)?;
    let left_out = left_out(layers, import)?;
    let is_shown = |index: usize| {
        // A selected layer is drawn even if it, or a group above it, is hidden in the file.
        let decisive = self_and_ancestors(layers, index).find(|&at| selected[at] || !layers[at].is_visible());
        decisive.map_or(import.layers.is_empty(), |at| selected[at])
            && (selected[index] || !layers[index].is_reference())
            && !left_out[index]
    };
    Ok((0..layers.len()).map(is_shown).collect())
}

/// Whether each layer is left out by the import, itself or with a group.
pub(super) fn left_out(layers: &[impl Nested], import: &Import) -> Result<Vec<bool>, Cause> {
    let hidden = matching(layers, &import.hidden_layers)?;
    Ok((0..layers.len()).map(|index| self_and_ancestors(layers, index).any(|at| hidden[at])).collect())
}

fn matching(layers: &[impl Nested], names: &[String]) -> Result<Vec<bool>, Cause> {
    let mut matches = vec![false; layers.len()];
    let paths = paths(layers)?;
    for name in names {
        let find = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..layers.len()).filter(|&at| same(&paths[at]) || same(layers[at].name())).collect()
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
        for at in found {
            matches[at] = true;
        }
    }
    Ok(matches)
}
