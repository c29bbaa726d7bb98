//! Finds the runs of a batch that one draw call of a family's shader can draw.

use super::material::Textures;
use super::materials::Materials;
use crate::draw::record::Address;
use crate::draw::{DrawState, Records, Run, ShaderTier};

/// From this bit up, a listed address holds its sprite's number in the family. Twin: `shaders/sprite/batch.wgsl`.
pub(super) const MATERIAL_SHIFT: u32 = 25;
/// Fewer runs than this keep their own shaders, which do less for each pixel.
const MIN_RUNS: usize = 3;
/// So does a run of this many sprites.
const LONG_RUN: u32 = 1024;

/// Some runs in a row, as one.
pub(super) struct MixedRuns<'a> {
    pub runs: &'a [Run],
    /// Its material is the family.
    pub whole: Run,
    /// The textures of those of its materials that read any.
    pub textures: Textures,
}

impl<'a> MixedRuns<'a> {
    /// The longest such stretch at the start of `runs`, if it is worth drawing as one.
    pub fn at_start_of(runs: &'a [Run], materials: &Materials) -> Option<Self> {
        let first = runs.first()?;
        let state = DrawState { material: None, ..first.state }.at_least(ShaderTier::Detailed);
        let mut whole = Run { count: 0, state, ..*first };
        let mut textures = None;
        let mut count = 0;
        for run in runs {
            let follows = matches!(run.records, Records::Listed(_)) && whole.skip(whole.count).records == run.records;
            if !follows || run.count >= LONG_RUN || (run.state.source, run.state.blend) != (state.source, state.blend) {
                break;
            }
            if let Some(id) = run.state.material {
                let Some((family, _)) = materials.family_of(id) else { break };
                let material = &materials.live[&id];
                if *whole.state.material.get_or_insert(family) != family
                    || (material.reads_textures && *textures.get_or_insert(material.textures) != material.textures)
                {
                    break;
                }
            }
            whole.state = whole.state.with_shader_for(run.state);
            whole.count += run.count;
            count += 1;
        }
        let is_worthwhile = count >= MIN_RUNS && whole.state.material.is_some();
        is_worthwhile.then(|| Self { runs: &runs[..count], whole, textures: textures.unwrap_or_default() })
    }

    /// Adds each sprite's number to its address in `list`, which is a copy of the batch's.
    pub fn number_sprites(&self, list: &mut [Address], materials: &Materials) {
        for run in self.runs {
            if let Some((_, number)) = run.state.material.and_then(|id| materials.family_of(id))
                && let Records::Listed(first) = run.records
            {
                for address in &mut list[first as usize..][..run.count as usize] {
                    address.0 |= number << MATERIAL_SHIFT;
                }
            }
        }
    }
}
