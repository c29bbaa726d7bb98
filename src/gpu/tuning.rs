//! The choice between the path for GPUs and the one for software adapters.

use crate::error::{Error, Result};

const VARIABLE: &str = "KINEOGRAPH_TUNING";

/// The kind of adapter that a [`Renderer`](crate::Renderer) optimises for.
///
/// The adapter's type decides, unless the environment variable `KINEOGRAPH_TUNING` is `card` or `software`, or
/// [`Renderer::set_tuning`](crate::Renderer::set_tuning) is called, which overrules both.
///
/// Both work on any adapter. Their images differ only by rounding: by 1 in a channel or, rarely, by 2 where many
/// translucent sprites overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tuning {
    /// For a GPU, which draws a sprite in less time than the CPU needs to cull it. The batch is uploaded as it is.
    #[doc(alias = "gpu", alias = "hardware")]
    GraphicsCard,
    /// For an adapter that draws on the CPU. Sprites that are off screen or hidden behind opaque pixels are culled first.
    Software,
}

impl Tuning {
    pub(super) fn for_adapter(is_cpu: bool) -> Result<Self> {
        let value = std::env::var_os(VARIABLE).unwrap_or_default();
        match value.to_string_lossy().trim().to_ascii_lowercase().as_str() {
            "card" => Ok(Self::GraphicsCard),
            "software" => Ok(Self::Software),
            "" if is_cpu => Ok(Self::Software),
            "" => Ok(Self::GraphicsCard),
            _ => Err(Error::Invalid(format!("{VARIABLE} is {value:?}, but must be card or software"))),
        }
    }
}
