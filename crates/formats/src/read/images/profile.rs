//! Colour profiles, which are detected but not applied.

pub const PROFILE_IGNORED: &str = "its colour profile is not applied; the values are taken as sRGB";

/// Whether an ICC profile has "sRGB" in its text, in ASCII or UTF-16. sRGB profiles are small, so 1 MiB is searched.
pub fn is_srgb(profile: &[u8]) -> bool {
    let text: Vec<u8> = profile.iter().take(1 << 20).copied().filter(|&byte| byte != 0).collect();
    text.windows(4).any(|word| word.eq_ignore_ascii_case(b"sRGB"))
}
