//! Divides the window among the bars, the side panel and the stage.

use kineograph::glam::Vec2;
use kineograph::{Context, Rect};

use super::clips::{self, ClipList};
use super::export::ExportPanel;
use super::{bars, grid, settings};
use crate::viewer::stage::Workspace;
use crate::viewer::ui::style::GAP;
use crate::viewer::ui::{Edge, Ui};

const SIDE_WIDTH: f32 = 264.0;
/// The most of the window's width that the side panel takes.
const SIDE_SHARE: f32 = 0.65;
/// In a narrower window, the clips are not listed until they are asked for.
const MIN_WIDTH_FOR_CLIPS: f32 = 2.0 * SIDE_WIDTH;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Clips,
    Layers,
    Grid,
    Timing,
    View,
    Export,
    Help,
}

#[derive(Default)]
pub struct Panels {
    /// The tab that the user opened, or `Some(None)` if they closed it.
    chosen: Option<Option<Tab>>,
    shown: Option<Tab>,
    clips: ClipList,
    pub export: ExportPanel,
}

impl Panels {
    pub fn toggle(&mut self, tab: Tab) {
        self.chosen = Some((self.shown != Some(tab)).then_some(tab));
    }

    pub fn show(&mut self, tab: Tab) {
        self.chosen = Some(Some(tab));
    }

    /// Takes the panels' space out of `area`.
    pub fn lay_out(&mut self, ui: &mut Ui, area: &mut Rect, workspace: &mut Workspace, cx: &Context) {
        let document = &workspace.main.document;
        let width = area.size().x;
        let tabs = [
            (Tab::Clips, document.clips.len() > 1),
            (Tab::Layers, !document.sheet.layers().is_empty()),
            (Tab::Grid, document.can_be_cut()),
        ];
        let tabs = tabs.into_iter().filter(|(_, applies)| *applies).map(|(tab, _)| tab);
        let tabs: Vec<Tab> = tabs.chain([Tab::Timing, Tab::View, Tab::Export, Tab::Help]).collect();
        let default = (width >= MIN_WIDTH_FOR_CLIPS).then_some(Tab::Clips);
        self.shown = self.chosen.unwrap_or(default).filter(|tab| tabs.contains(tab));
        ui.bar("toolbar", Edge::Top, area, 0.4, |ui| {
            bars::file_buttons(ui);
            for tab in tabs {
                if ui.toggle(&format!("{tab:?}"), self.shown == Some(tab)) {
                    self.toggle(tab);
                }
            }
            bars::title(ui, workspace, cx);
        });
        ui.bar("transport", Edge::Bottom, area, 0.5, |ui| bars::transport(ui, workspace));
        if let Some(tab) = self.shown {
            let side = Edge::Right.cut(area, SIDE_WIDTH.min(width * SIDE_SHARE));
            match tab {
                Tab::Clips => self.clips.lay_out(ui, side, workspace),
                Tab::Layers => ui.panel("layers", side, |ui| clips::layers(ui, workspace)),
                Tab::Grid => ui.panel("grid", side, |ui| grid::controls(ui, workspace)),
                Tab::Timing => ui.panel("timing", side, |ui| settings::timing(ui, workspace)),
                Tab::View => ui.panel("view", side, |ui| settings::view(ui, workspace, cx)),
                Tab::Export => ui.panel("export", side, |ui| self.export.controls(ui, workspace, cx)),
                Tab::Help => ui.panel("help", side, |ui| settings::help(ui, cx)),
            }
        }
        ui.bar("notices", Edge::Bottom, area, 0.35, |ui| {
            if self.shown == Some(Tab::Export) {
                self.export.outcome(ui, workspace);
            }
            if bars::notices(ui, workspace) {
                self.show(Tab::Grid);
            }
        });
        if let Some(picture) = workspace.main.document.picture.as_ref().filter(|_| self.shown == Some(Tab::Grid)) {
            // The picture gets the larger share of the stage, on whichever side shows it larger.
            let size = area.size();
            let sides = [(Edge::Left, size.with_x(size.x * 0.65), 0), (Edge::Top, size.with_y(size.y * 0.65), 1)];
            let zoom = |room: Vec2| (room / picture.frame().size()).min_element();
            let (edge, room, axis) = sides[usize::from(zoom(sides[1].1) >= zoom(sides[0].1))];
            let needed = picture.frame().size()[axis] * zoom(room) + 4.0 * GAP;
            grid::draw_picture(ui, edge.cut(area, needed.min(room[axis])), picture, &workspace.main);
        }
    }

    /// Says which version each pane shows.
    pub fn label_panes(ui: &mut Ui, workspace: &Workspace) {
        bars::pane_labels(ui, workspace);
    }

    /// With the panels hidden, only an error is shown, over the stage.
    pub fn lay_out_hidden(ui: &mut Ui, mut area: Rect, workspace: &Workspace) {
        ui.bar("error", Edge::Bottom, &mut area, 0.35, |ui| bars::error(ui, workspace));
    }
}
