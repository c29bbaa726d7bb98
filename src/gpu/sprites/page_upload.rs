//! Uploads new blocks to an atlas's pages, in as few copies as their places allow.

use glam::{UVec2, UVec3};

use crate::atlas::Block;
use crate::gpu::uploader::{Texels, Uploader};

/// Wider blocks are copied one by one, since joining them would cost more than the copies that it saves.
const MAX_JOINED_WIDTH: u32 = 128;

fn texels<'a>(block: &Block<'a>) -> Texels<'a> {
    let size = block.area.size();
    let stride = 4 * block.picture.width() as usize;
    let start = block.corner.y as usize * stride + 4 * block.corner.x as usize;
    let length = (size.y as usize - 1) * stride + 4 * size.x as usize;
    Texels { bytes: &block.picture.as_raw()[start..start + length], size, stride }
}

/// Whether two narrow blocks form a rectangle, side by side.
fn can_join(Block { area: left, .. }: &Block<'_>, Block { area: right, .. }: &Block<'_>) -> bool {
    (left.page, left.y, left.height, left.x + left.width) == (right.page, right.y, right.height, right.x)
        && left.width.max(right.width) <= MAX_JOINED_WIDTH
}

pub(super) fn upload_blocks(uploader: &mut Uploader<'_>, pages: &wgpu::Texture, mut blocks: Vec<Block<'_>>) {
    blocks.sort_by_cached_key(|Block { area, .. }| [area.page, area.y, area.x].map(u64::from));
    let mut joined = Vec::new();
    for shelf in blocks.chunk_by(can_join) {
        let first = shelf[0].area;
        let corner = UVec3::new(first.x, first.y, first.page);
        if let [block] = shelf {
            uploader.write_image(pages, corner, texels(block));
            continue;
        }
        let size = UVec2::new(shelf.iter().map(|block| block.area.width).sum(), first.height);
        let stride = 4 * size.x as usize;
        joined.resize(stride * size.y as usize, 0);
        for block in shelf {
            let from = texels(block);
            let left = 4 * (block.area.x - first.x) as usize;
            let width = 4 * from.size.x as usize;
            for (to, row) in joined.chunks_mut(stride).zip(from.bytes.chunks(from.stride)) {
                to[left..left + width].copy_from_slice(&row[..width]);
            }
        }
        uploader.write_image(pages, corner, Texels { bytes: &joined, size, stride });
    }
}
