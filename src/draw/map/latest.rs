//! Gives a map the tiles of sheets that have been replaced since it was made.

use std::sync::Arc;

use crate::draw::Painter;
use crate::map::Map;
use crate::map::reload::LatestTiles;

/// The tiles to draw a map with, unless no sheet was ever replaced.
pub(super) fn tiles_of(map: &Map, painter: &mut Painter<'_>) -> Option<Arc<Map>> {
    let replaced_at = painter.batch.replaced_at;
    if replaced_at == 0 {
        return None;
    }
    let mut latest = map.latest_tiles.lock();
    latest.take_if(|known| known.map_revision != map.revision);
    latest.take_if(|known| {
        let seen = std::mem::replace(&mut known.atlas_revision, replaced_at);
        let mut has_changed = false;
        if seen != replaced_at {
            painter.atlas.with(|atlas| {
                has_changed = known.tiles.frames.iter().any(|frame| atlas.has_changed_since(*frame, seen));
            });
        }
        has_changed
    });
    let latest = latest.get_or_insert_with(|| LatestTiles {
        tiles: Arc::new(map.with_latest_tiles(&painter.batch.replacements)),
        map_revision: map.revision,
        atlas_revision: replaced_at,
    });
    Some(Arc::clone(&latest.tiles))
}
