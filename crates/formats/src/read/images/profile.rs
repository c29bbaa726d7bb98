//! Colour profiles, which are detected but not applied.

pub const PROFILE_IGNORED: &str = "its colour profile is not applied; the values are taken as sRGB";

/// Whether an ICC profile has "sRGB" in its text, in ASCII or UTF-16, and neither another red nor another curve.
/// sRGB profiles are small, so 1 MiB is searched.
pub fn is_srgb(profile: &[u8]) -> bool {
    let text: Vec<u8> = profile.iter().take(1 << 20).copied().filter(|&byte| byte != 0).collect();
    // The red's X is 0.436, in 16.16 fixed point. In Display P3 it is 0.515.
    let red = tag(profile, b"rXYZ").and_then(|xyz| number(xyz, 8));
    let curve = tag(profile, b"rTRC").or_else(|| tag(profile, b"kTRC"));
    text.windows(4).any(|word| word.eq_ignore_ascii_case(b"sRGB"))
        && red.is_none_or(|x| x.abs_diff(28_578) < 1000)
        && curve.and_then(has_gamma_of_srgb).unwrap_or(true)
}

/// Whether a curve's gamma is about 2.2.
fn has_gamma_of_srgb(curve: &[u8]) -> Option<bool> {
    // In 8.8 fixed point.
    let gamma = match number(curve, 8)? {
        _ if curve.starts_with(b"para") => number(curve, 12)? >> 8,
        0 => 256,
        1 => number(curve, 10)? & 0xffff,
        // A table, whose middle is about 0.214.
        count => {
            return Some((number(curve, (count as usize & !1).checked_add(10)?)? & 0xffff).abs_diff(14_027) < 2500);
        }
    };
    Some((512..640).contains(&gamma))
}

/// A profile from the start of a tag's data on.
fn tag<'a>(profile: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    let mut entries = profile.get(132..)?.as_chunks::<12>().0.iter().take(number(profile, 128)? as usize);
    profile.get(number(entries.find(|entry| entry.starts_with(name))?, 4)? as usize..)
}

fn number(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A profile that is called sRGB, with the X of its red and its curve.
    fn profile(red: f32, kind: &[u8], curve: &[u16]) -> Vec<u8> {
        let numbers = |numbers: &[u32]| numbers.iter().flat_map(|number| number.to_be_bytes()).collect::<Vec<_>>();
        let [rxyz, rtrc] = [*b"rXYZ", *b"rTRC"].map(u32::from_be_bytes);
        let table = numbers(&[2, rxyz, 156, 20, rtrc, 176, 8 + 2 * curve.len() as u32]);
        let red = numbers(&[0, (red * 65536.0) as u32, 0, 0]);
        let curve: Vec<u8> = curve.iter().flat_map(|number| number.to_be_bytes()).collect();
        [&[0; 128], &table[..], b"XYZ ", &red, kind, &[0; 4], &curve, b"sRGB"].concat()
    }

    #[test]
    fn the_name_alone_does_not_make_a_profile_srgb() {
        let table = |gamma: f32| {
            let entries = (0..26_u8).map(|index| ((f32::from(index) / 25.0).powf(gamma) * 65535.0) as u16);
            [0, 26].into_iter().chain(entries).collect::<Vec<_>>()
        };
        for (red, kind, curve, expected) in [
            (0.436, b"para", vec![3, 0, 2, 0x6666], true),
            (0.436, b"curv", vec![0, 1, 563], true),
            (0.436, b"curv", table(2.2), true),
            (0.515, b"para", vec![3, 0, 2, 0x6666], false),
            (0.436, b"para", vec![0, 0, 1, 0], false),
            (0.436, b"curv", vec![0, 1, 256], false),
            (0.436, b"curv", vec![0, 0], false),
            (0.436, b"curv", table(1.0), false),
        ] {
            assert_eq!(is_srgb(&profile(red, kind, &curve)), expected, "{red} {curve:?}");
        }
    }
}
