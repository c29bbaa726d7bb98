//! A low-level, Direct3D-style 2D sprite renderer and frame-animation library on [`wgpu`].
//!
//! # A tour
//!
//! ```text
//! files -> Sheet -> Atlas -> texture array
//!              \-> Clip -> Player(time) -> frame -> Sprite -> Batch -> render pass -> window or image
//! ```
//!
//! 1. [`open`] reads files into a [`Sheet`]: frames and named clips. [`Sheet::cut`] divides an
//!    image by a [`Grid`], and an [`Export`] writes a sheet out again.
//! 2. [`Atlas::add`] trims and packs the frames, and returns a [`SheetHandle`].
//! 3. A [`Clip`] says which frame shows when. A [`Player`] moves through one and reports each
//!    [`Event`]; a [`Controller`] switches between several.
//!    A [`Puppet`] does the same for a [`Skeleton`], from a file or built with [`rig`].
//! 4. A [`Painter`] takes each [`Sprite`], flat or over a [`Mesh`], each [`Shape`] and [`Text`],
//!    puppets, the particles of an [`Emitter`], and whole worlds in a [`RetainedLayer`]. A [`Group`] fades,
//!    outlines or masks any of them as one picture.
//! 5. Then either we run your [`Scene`], in a window or [`Headless`], or your own wgpu program has a
//!    [`Renderer`] draw a [`Batch`] in its render pass, or runs the whole scene [`Embedded`].
//!
//! ```
//! use kineograph::glam::vec2;
//! use kineograph::{Camera, Canvas, Context, Grid, Player, Result, Scene, Sprite};
//!
//! struct Bird(Player);
//!
//! impl Bird {
//!     fn new(cx: &mut Context) -> Result<Self> {
//!         let strip = kineograph::open("assets/critters/bird.png")?.cut(Grid::new(64, 64))?;
//!         Ok(Self(Player::new(cx.atlas.add(strip)?.clip("all")?)))
//!     }
//! }
//!
//! impl Scene for Bird {
//!     fn update(&mut self, cx: &mut Context) -> Result<()> {
//!         self.0.advance(cx.dt);
//!         Ok(())
//!     }
//!
//!     fn draw(&self, canvas: &mut Canvas) {
//!         canvas.view(&Camera::default()).draw(Sprite::new(self.0.frame()).at(vec2(400.0, 300.0)));
//!     }
//! }
//!
//! // Or `kineograph::window::run(Default::default(), Bird::new)`.
//! let image = kineograph::Headless::new(Default::default(), Bird::new)?.render()?;
//! # assert_ne!(image[(432, 336)], image[(0, 0)]);
//! # Ok::<(), kineograph::Error>(())
//! ```
//!
//! # Modules
//!
//! | To | See |
//! |---|---|
//! | Load and save | [`formats`], [`sheet`], [`atlas`], [`load`] while the game runs, and [`stream`] for long sequences |
//! | Animate | [`anim`], [`skeleton`], [`particles`], [`map`] |
//! | Draw | [`draw`], [`geom`], and [`gpu`] in your own wgpu program |
//! | Run | [`scene`], `window`, [`timing`], `audio`, [`error`], and `web` in a browser |
//!
//! The most used names are also here at the root. `docs/glossary.md` gives other libraries' words for ours.
//!
//! `anim`, `error`, `geom`, `map`, `sheet`, `skeleton` and `timing` come from the crate `kineograph-core`, and `formats` is
//! the crate `kineograph-formats`. Neither uses wgpu, so another engine can depend on those two alone.
//!
//! # Conventions
//!
//! - **Time** is whole nanoseconds. The frame is a function of the time that has passed, so lag skips
//!   frames and never slows them. A frame's interval includes its start but not its end.
//! - **Space** is logical pixels from the top-left corner, with y down. Angles are in radians, clockwise.
//! - **Colour** is sRGB with straight alpha. It is blended as in an image editor, or in linear space on a
//!   host's sRGB or float render target; see [`PassFormat`].
//! - **Order** is the order of drawing, unless a [`Sort`] is asked for. Sorts are stable.
//! - **Errors** name the file, the value and the limit. Geometry with a NaN or an infinity in it draws
//!   nothing. No input leads to a panic.
//!
//! # Not goals
//!
//! It is not an engine: there are no entities, physics, widgets or editor. It has no 3D.
//! Lights and other effects are materials of your own, and `docs/effects.md` has the usual ones.
//!
//! # Versions
//!
//! [`wgpu`] 30, [`glam`] 0.34, [`image`] 0.25, [`bytemuck`] 1 and `window::winit` 0.30 are part of this
//! API, and are re-exported. A host can share a device only with its own major version of wgpu, so this
//! crate uses the one that the newest egui does.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `window`, a default | `window::run` on winit, and `backends` |
//! | `backends` | wgpu's back ends, for [`Gpu`] and [`Headless`]. A host that has its own device needs none of ours |
//! | `webgpu` | `window::run` for a page, with WebGPU alone |
//! | `winit` | `window::run` with no back end, for a program that turns on wgpu's own features |
//! | `audio`, a default | `Audio`, `Sound` and `Music` |
//! | `alsa` | That, also on a Linux with neither PulseAudio nor PipeWire; it needs ALSA's headers |
//! | `gamepad` | Gamepads in a window; on Linux it needs libudev's headers |
//! | `fonts`, a default | TrueType and OpenType [`Font`]s of your own, shaped, and with colour glyphs |
//! | `watch`, a default | `Watcher`, which reads sheets and other files again when they are saved |
//! | `formats`, a default | Every [family of formats](formats), each of which also has a feature. Still PNG needs none |
//! | `tiff`, `exr`, `video` | Those formats, which `formats` leaves out. Video needs the user's `ffmpeg` |

/// The manual's code is compiled by `cargo test`.
#[cfg(all(doctest, feature = "window", feature = "audio", feature = "watch", feature = "formats"))]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal,)+) => { $(#[doc = include_str!($path)] mod $name {})+ };
    }
    pages! {
        readme: "../README.md",
        crowds: "../docs/crowds.md",
        effects: "../docs/effects.md",
        input: "../docs/input.md",
        embedding: "../docs/embedding.md",
        flipbook: "../docs/flipbook.md",
        library: "../docs/library.md",
        maps: "../docs/maps.md",
        projects: "../docs/projects.md",
        reloading: "../docs/reloading.md",
        sequences: "../docs/sequences.md",
        skeletons: "../docs/skeletons.md",
        shapes: "../docs/shapes.md",
        sound: "../docs/sound.md",
        text: "../docs/text.md",
        testing: "../docs/testing.md",
        web: "../docs/web.md",
    }
}

pub mod atlas;
#[cfg(feature = "audio")]
pub mod audio;
pub mod draw;
pub mod gpu;
pub mod load;
pub mod particles;
pub mod scene;
pub mod stream;
#[cfg(feature = "winit")]
pub mod window;

#[doc(inline)]
pub use kineograph_core::{anim, error, geom, map, sheet, skeleton, timing};
use kineograph_core::{id, paint, paint_methods, reload};
#[doc(inline)]
pub use kineograph_formats as formats;
#[cfg(target_arch = "wasm32")]
#[doc(inline)]
pub use kineograph_formats::web;

// What the manual names is at the root as well as in its module.
pub use anim::{Clip, Controller, Event, Events, Marker, Player, Repeat, Timing};
pub use atlas::{Atlas, FrameId, Part, SheetHandle, TargetFormat, TargetId, TargetSize};
#[cfg(feature = "audio")]
pub use audio::{Audio, Music, Sound, Voice};
pub use draw::{
    Align, Batch, BuiltPath, Cap, Draw, Ease, EaseCurve, Filter, Flipbook, Font, Group, Join, Loop, MaterialId,
    Painter, Path, Pick, RetainedLayer, Shape, Sort, Sprite, Step, Style, Text, Tween, VerticalAlign,
};
pub use error::{Error, ErrorKind, Result, Warning};
#[cfg(feature = "export")]
pub use formats::Export;
#[cfg(feature = "watch")]
pub use formats::Watcher;
pub use formats::{Import, decode, open};
pub use geom::{Blend, Camera, Color, Mesh, Rect, Scaling, Screen, Transform};
pub use gpu::{Gpu, Offscreen, PassFormat, Renderer, Stats, View};
pub use load::{Load, Loader};
pub use map::Map;
pub use particles::{Effect, Emitter};
pub use scene::{
    Button, Canvas, Context, CustomPass, Embedded, Headless, Input, Key, Options, Scene, Screenshot, Side, Snapshot,
    Stepping,
};
pub use sheet::{Frame, Grid, Sheet};
pub use skeleton::{Puppet, Skeleton, rig};
pub use stream::FrameStream;
pub use {bytemuck, glam, image, wgpu};
