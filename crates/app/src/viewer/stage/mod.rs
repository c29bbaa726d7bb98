//! The scene that our renderer draws in the middle of the window: what is open, and whatever stands beside it.

mod drawing;
mod pane;
mod playback;
mod viewport;

use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::sheet::LazySheet;
use kineograph::{Canvas, Context, Error, Rect, Result, Scene, Stepping};

pub use self::drawing::{BACKGROUNDS, Look};
pub use self::pane::Pane;
pub use self::playback::{Playback, SPEEDS};
pub use self::viewport::Viewport;
use super::settings::Settings;

/// The panes, in the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// Another version, which follows the main pane's time and view.
    Reference,
    Main,
    /// The pixels in which those two differ. It follows the main pane's view.
    Difference,
    /// The whole picture that the frames are cut from.
    Picture,
    /// The result of an export.
    Preview,
}

impl Slot {
    pub const ALL: [Self; 5] = [Self::Reference, Self::Main, Self::Difference, Self::Picture, Self::Preview];

    /// The pane whose zoom and pan it has.
    fn leader(self) -> Self {
        if matches!(self, Self::Reference | Self::Difference) { Self::Main } else { self }
    }
}

pub struct Stage {
    panes: [Option<Pane>; Slot::ALL.len()],
    views: [Viewport; Slot::ALL.len()],
    pub look: Look,
    /// The room that is left around a frame that fits its pane.
    pub margin: f32,
    /// The longest side of a texture on the device.
    pub max_side: u32,
    /// Why a frame could not be decoded.
    pub damage: Option<Error>,
    /// The time that has been played since the last update.
    played: Duration,
    /// Panes that still have room in the atlas.
    closed: Vec<Pane>,
    versions: u64,
    cache_size: Option<u64>,
    waits: bool,
}

impl Stage {
    pub fn new(settings: &Settings, cache_size: Option<u64>, cx: &mut Context) -> Result<Self> {
        let mut views = [Viewport::default(); Slot::ALL.len()];
        views[Slot::Main as usize].set_zoom(settings.zoom);
        Ok(Self {
            panes: Default::default(),
            views,
            look: Look::new(settings, cx)?,
            margin: 0.0,
            max_side: u32::MAX,
            damage: None,
            played: Duration::ZERO,
            closed: Vec::new(),
            versions: 0,
            cache_size,
            waits: settings.waits,
        })
    }

    pub fn pane(&self, slot: Slot) -> Option<&Pane> {
        self.panes[slot as usize].as_ref()
    }

    pub fn view(&self, slot: Slot) -> &Viewport {
        &self.views[slot.leader() as usize]
    }

    pub fn view_mut(&mut self, slot: Slot) -> &mut Viewport {
        &mut self.views[slot.leader() as usize]
    }

    /// Shows a sheet. A pane that has one keeps its clip and its frame, as far as the new one allows.
    pub fn show(&mut self, slot: Slot, sheet: &LazySheet, is_long: bool) {
        let place = &mut self.panes[slot as usize];
        if let Some(pane) = place {
            pane.replace(sheet, is_long);
        }
        self.versions += 1;
        place.get_or_insert_with(|| Pane::new(sheet, is_long, self.cache_size)).version = self.versions;
        if matches!(slot, Slot::Main | Slot::Reference) {
            self.control(slot, |_| ());
        }
    }

    pub fn close(&mut self, slot: Slot) {
        self.closed.extend(self.panes[slot as usize].take());
    }

    /// Gives these panes their parts of the stage, and hides the others.
    pub fn arrange(&mut self, areas: &[(Slot, Rect)]) {
        for (slot, pane) in Slot::ALL.into_iter().zip(&mut self.panes) {
            if let Some(pane) = pane {
                pane.area = areas.iter().find(|(shown, _)| *shown == slot).map(|(_, area)| *area);
            }
        }
    }

    /// Changes a playback, and puts the reference at the main one's time and clip.
    pub fn control(&mut self, slot: Slot, change: impl FnOnce(&mut Playback)) {
        if let Some(pane) = &mut self.panes[slot as usize] {
            change(&mut pane.playback);
        }
        if let [Some(reference), Some(main), ..] = &mut self.panes {
            reference.playback.follow(&main.playback);
        }
    }

    /// Whether the passing of time changes anything that is on screen.
    pub fn is_moving(&self) -> bool {
        self.visible().any(|(_, pane)| !pane.playback.is_idle())
    }

    pub fn advance(&mut self, elapsed: Duration) {
        if self.is_moving() {
            self.played += elapsed;
            for pane in self.panes.iter_mut().flatten() {
                pane.playback.advance(elapsed);
            }
        }
    }

    fn visible(&self) -> impl Iterator<Item = (Slot, &Pane)> {
        Slot::ALL.into_iter().filter_map(|slot| Some((slot, self.pane(slot).filter(|pane| pane.area.is_some())?)))
    }

    fn fit_views(&mut self, scale_factor: f32) {
        for slot in Slot::ALL {
            let led = || self.visible().filter(|(other, _)| other.leader() == slot);
            let Some(area) = led().find_map(|(_, pane)| pane.area) else { continue };
            // The difference has the size of the frames that are on screen, which would make the zoom waver.
            let sizes = led().filter(|(other, _)| *other != Slot::Difference).map(|(_, pane)| pane.size());
            let size = sizes.fold(Vec2::ONE, Vec2::max);
            self.views[slot as usize].find_fit(area.size() - 2.0 * self.margin, size, scale_factor);
        }
    }
}

impl Scene for Stage {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        for pane in self.closed.drain(..) {
            pane.close(cx);
        }
        let played = std::mem::take(&mut self.played);
        for (slot, pane) in Slot::ALL.into_iter().zip(&mut self.panes) {
            if let Some(pane) = pane.as_mut().filter(|pane| pane.area.is_some()) {
                pane.check_size(self.max_side)?;
                let has_onion_skins = self.look.onion_skins && matches!(slot, Slot::Main | Slot::Reference);
                let damage = pane.fetch(played, self.waits, has_onion_skins, cx)?;
                self.damage = self.damage.take().or(damage);
            }
        }
        self.fit_views(cx.screen().scale_factor);
        for (slot, pane) in Slot::ALL.into_iter().zip(&mut self.panes) {
            if let Some(pane) = pane {
                pane.place(&self.views[slot.leader() as usize]);
            }
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.look.draw_background(canvas);
        for (slot, pane) in self.visible() {
            self.look.draw(canvas, pane, self.view(slot));
        }
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }
}
