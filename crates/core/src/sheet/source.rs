//! Facts about the files that a sheet was read from.

use std::fmt::{self, Display};
use std::path::PathBuf;

use glam::UVec2;

use crate::error::Warning;

#[derive(Clone, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Source {
    pub format: Format,
    pub files: Vec<PathBuf>,
    pub layers: Vec<SourceLayer>,
    pub warnings: Vec<Warning>,
    /// For each frame that was cut from an image, where its top-left corner was. It is empty if none was.
    pub corners: Vec<Option<UVec2>>,
    /// Whether the artist has placed the drawings on their frames, as in Aseprite, so that pivots must not move them.
    pub has_canvases: bool,
}

/// A layer of an Aseprite file or a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLayer {
    /// Its name, prefixed with the names of its groups and `/`. An import chooses layers by this name.
    pub name: String,
    /// Whether it is drawn.
    pub is_shown: bool,
}

/// The format that a sheet was read from. It is displayed as its [name](Self::name).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Separate images, or frames that a program made.
    #[default]
    Frames,
    /// A single image.
    Still,
    /// An image that was cut into cells or islands.
    Grid,
    /// A GIF.
    Gif,
    /// An animated PNG.
    Apng,
    /// An animated WebP.
    WebP,
    /// Aseprite's own file.
    Aseprite,
    /// A packed sheet with Aseprite's JSON.
    AsepriteJson,
    /// A packed sheet with TexturePacker's JSON.
    TexturePacker,
    /// The `.atlas` of libGDX or Spine.
    LibGdx,
    /// The XML of Starling or Sparrow.
    Starling,
    /// Cocos2d's `.plist`.
    Cocos,
    /// An image that Unity's `.meta` slices.
    Unity,
    /// Unity's animation clip.
    UnityClip,
    /// A Godot resource or scene.
    Godot,
    /// A DragonBones skeleton or atlas.
    DragonBones,
    /// A Tiled map.
    Tiled,
    /// An LDtk project.
    Ldtk,
    /// A video.
    Video,
    /// A project file.
    Project,
}

impl Format {
    /// The name that `kineograph info` prints, such as `aseprite-json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Frames => "frames",
            Self::Still => "still",
            Self::Grid => "grid",
            Self::Gif => "gif",
            Self::Apng => "apng",
            Self::WebP => "webp",
            Self::Aseprite => "aseprite",
            Self::AsepriteJson => "aseprite-json",
            Self::TexturePacker => "texturepacker",
            Self::LibGdx => "libgdx-atlas",
            Self::Starling => "starling-xml",
            Self::Cocos => "cocos-plist",
            Self::Unity => "unity-meta",
            Self::UnityClip => "unity-anim",
            Self::Godot => "godot",
            Self::DragonBones => "dragonbones",
            Self::Tiled => "tiled",
            Self::Ldtk => "ldtk",
            Self::Video => "video",
            Self::Project => "project",
        }
    }
}

impl Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
