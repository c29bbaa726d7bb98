//! What retained layers, emitters and tile layers have in common on the GPU.
//!
//! Each of these residents has tables, which last as long as the resident and are shared by every `View`. It also has
//! some state in each `View` that draws it.

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::Weak;

use super::pipelines::SpriteSource;
use super::table::Table;
use super::uniform::Uniform;
use super::view_buffers::ViewBuffers;
use crate::draw::DrawState;
use crate::draw::resident::PaintUniforms;
use crate::error::Result;
use crate::geom::Rect;
use crate::gpu::uploader::Uploader;

/// Identifies the layer or the emitter that some state is for, without keeping it alive.
pub(super) type Owner = Weak<dyn Any + Send + Sync>;

/// One kind of resident sprites. The type that a batch holds for the kind implements it, such as `LayerDraw`.
pub(super) trait ResidentKind {
    const SOURCE: SpriteSource;
    type Tables: KindState;
    type View: KindState;

    fn owner(&self) -> Owner;

    fn new_tables(&self, device: &wgpu::Device) -> Result<Self::Tables>;

    fn new_view(&self, device: &wgpu::Device) -> Result<Self::View>;

    /// Uploads what has changed, and adds its draw calls to the context.
    fn prepare(&self, tables: &mut Self::Tables, view: &mut Self::View, cx: ResidentContext<'_, '_>) -> Result<()>;
}

pub(super) struct ResidentContext<'a, 'b> {
    pub uploader: &'a mut Uploader<'b>,
    pub buffers: &'a ViewBuffers,
    /// The paint's uniform buffer. It goes into bind group 0, before the kind's own resources.
    pub paint: wgpu::BindingResource<'a>,
    /// The atlas's table of pieces.
    pub pieces: &'a Table,
    pub cull_bounds: Rect,
    /// How far the style reaches beyond a frame, in its pixels.
    pub margin: f32,
    pub calls: &'a mut Vec<ResidentCall>,
}

/// Some quads to draw, before the resident's paint is applied to their state.
#[derive(Debug)]
pub(super) struct ResidentCall {
    pub state: DrawState,
    /// Bind group 0.
    pub sprites: wgpu::BindGroup,
    /// Bind group 1, if it is not the atlas's.
    pub textures: Option<wgpu::BindGroup>,
    pub quads: Range<u32>,
    /// How many of the quads count as sprites in the statistics.
    pub sprite_count: u32,
}

pub(super) trait KindState: Any + wgpu::WasmNotSendSync {}

impl<T: Any + wgpu::WasmNotSendSync> KindState for T {}

/// The tables or the view of a resident of any kind.
pub(super) struct OwnedState {
    owner: Owner,
    state: Box<dyn KindState>,
}

impl OwnedState {
    pub fn new(owner: Owner, state: impl KindState) -> Self {
        Self { owner, state: Box::new(state) }
    }

    pub fn is_for(&self, owner: &Owner) -> bool {
        self.owner.ptr_eq(owner)
    }

    pub fn has_owner(&self) -> bool {
        self.owner.strong_count() > 0
    }

    pub fn get<T: KindState>(&mut self) -> &mut T {
        let state: &mut dyn Any = &mut *self.state;
        state.downcast_mut().expect("an owner is of one kind")
    }
}

impl fmt::Debug for OwnedState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("OwnedState").finish_non_exhaustive()
    }
}

/// One drawing of a resident in a view.
#[derive(Debug)]
pub(super) struct ResidentView {
    pub paint: Uniform<PaintUniforms>,
    pub own: OwnedState,
}
