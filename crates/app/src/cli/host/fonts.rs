//! Finds a system font for a character that the built-in font lacks.

use std::sync::{LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef, point};
use fontdb::{Database, FaceInfo, Style};
use kineograph::glam::UVec2;
use kineograph::image::RgbaImage;

/// The fonts, and the order in which to try them. They are listed only once a character needs one.
static FONTS: LazyLock<Mutex<(Database, Vec<fontdb::ID>)>> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    let mut faces: Vec<_> = database.faces().collect();
    // macOS's font of last resort has a placeholder for every character.
    faces.retain(|face| !face.post_script_name.contains("LastResort"));
    faces.sort_by_key(|face| (face.style != Style::Normal, face.weight.0.abs_diff(400), !is_sans_serif(face)));
    let order = faces.iter().map(|face| face.id).collect();
    Mutex::new((database, order))
});

fn is_sans_serif(face: &FaceInfo) -> bool {
    ["Sans", "Gothic", "Hei", "PingFang", "Segoe"].iter().any(|word| face.post_script_name.contains(word))
}

/// See [`Host::glyph`](crate::viewer::Host::glyph).
pub fn rasterize(character: char, size: f32, cell: UVec2) -> Option<RgbaImage> {
    let (database, order) = &mut *FONTS.lock().unwrap_or_else(PoisonError::into_inner);
    let draw = |id| {
        database.with_face_data(id, |bytes, index| {
            draw(&FontRef::try_from_slice_and_index(bytes, index).ok()?, character, size, cell)
        })
    };
    let (position, image) = order.iter().enumerate().find_map(|(position, id)| Some((position, draw(*id)??)))?;
    // The next character is likely to be of the same script, and should be in the same style.
    order[..=position].rotate_right(1);
    Some(image)
}

fn draw(font: &FontRef<'_>, character: char, size: f32, cell: UVec2) -> Option<RgbaImage> {
    let id = font.glyph_id(character);
    // Glyph 0 is the placeholder for a missing character.
    if id.0 == 0 {
        return None;
    }
    let scale = size * font.height_unscaled() / font.units_per_em()?;
    let outline = font.outline_glyph(id.with_scale_and_position(scale, point(0.0, (cell.y as f32 * 0.75).round())))?;
    let corner = outline.px_bounds().min;
    let mut image = RgbaImage::new(cell.x, cell.y);
    outline.draw(|x, y, coverage| {
        let x = x.wrapping_add_signed(corner.x as i32);
        let y = y.wrapping_add_signed(corner.y as i32);
        if let Some(pixel) = image.get_pixel_mut_checked(x, y) {
            pixel.0 = [255, 255, 255, (coverage * 255.0) as u8];
        }
    });
    Some(image)
}
