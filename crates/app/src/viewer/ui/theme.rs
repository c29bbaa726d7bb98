//! Colours, fonts and sizes.

use eframe::egui::os::OperatingSystem;
use eframe::egui::{self, Color32, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(0xff, 0xc8, 0x57);
pub const SELECTED: Color32 = Color32::from_rgb(0x2f, 0x5f, 0x9e);
pub const GRID: Color32 = Color32::from_rgb(0x5c, 0xd6, 0xff);
pub const CACHED: Color32 = Color32::from_rgb(0x5c, 0xc8, 0x7a);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x8a, 0x80);
pub const TEXT: Color32 = Color32::from_rgb(0xe4, 0xe8, 0xee);
pub const DIM_TEXT: Color32 = Color32::from_rgb(0x9a, 0xa5, 0xb5);
/// The window is cleared to this. Panels and pages leave it bare, which saves filling most pixels twice.
pub const PANEL: Color32 = Color32::from_rgb(0x28, 0x2d, 0x36);
pub const BAR: Color32 = Color32::from_rgb(0x1b, 0x1e, 0x25);
pub const CONTROL: Color32 = Color32::from_rgb(0x35, 0x3b, 0x47);
pub const HOVERED: Color32 = Color32::from_rgb(0x45, 0x4d, 0x5c);
pub const LINE: Color32 = Color32::from_rgb(0x12, 0x14, 0x19);
/// Hit boxes and a map's object layers take these in turn.
pub const BOXES: [Color32; 4] = [
    Color32::from_rgb(0x5c, 0xf0, 0x8a),
    Color32::from_rgb(0xff, 0x7a, 0xd9),
    Color32::from_rgb(0x5c, 0xd6, 0xff),
    Color32::from_rgb(0xff, 0x9a, 0x4d),
];

const ROW_HEIGHT: f32 = 24.0;
/// A finger needs more room than a pointer.
const TOUCH_ROW_HEIGHT: f32 = 38.0;

pub fn install(interface: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    // Its icons stand on the baseline, which puts them above the middle of the letters.
    let tweak = egui::FontTweak { y_offset_factor: 0.12, ..Default::default() };
    let icons = FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).tweak(tweak);
    fonts.font_data.insert("icons".to_owned(), icons.into());
    fonts.families.entry(FontFamily::Proportional).or_default().insert(1, "icons".to_owned());
    interface.set_fonts(fonts);
    interface.set_theme(egui::Theme::Dark);
    // A field then takes what was typed before a press elsewhere changes what it is about.
    interface.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    interface.global_style_mut(|style| {
        let sizes =
            [(TextStyle::Small, 11.5), (TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Heading, 20.0)];
        for (text_style, size) in sizes {
            style.text_styles.insert(text_style, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.interact_size = vec2(ROW_HEIGHT, ROW_HEIGHT);
        style.spacing.combo_height = 420.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        // The bar is the only sign that a panel has more in it.
        style.spacing.scroll.floating_width = 4.0;
        style.spacing.scroll.foreground_color = true;
        style.spacing.scroll.dormant_handle_opacity = 0.45;
        style.interaction.selectable_labels = false;
        // Fades would keep a resting window busy, and would make a capture depend on earlier frames.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        set_colors(&mut style.visuals);
    });
}

fn set_colors(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.extreme_bg_color = BAR;
    visuals.weak_text_color = Some(DIM_TEXT);
    visuals.warn_fg_color = ACCENT;
    visuals.error_fg_color = ERROR;
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    widgets.noninteractive.fg_stroke.color = TEXT;
    let states = [
        (&mut widgets.inactive, CONTROL, Color32::TRANSPARENT),
        (&mut widgets.hovered, HOVERED, Color32::TRANSPARENT),
        (&mut widgets.open, HOVERED, Color32::TRANSPARENT),
        // This is also what has the keyboard's focus.
        (&mut widgets.active, HOVERED, ACCENT),
    ];
    for (state, fill, edge) in states {
        // This is that of a check box, which needs more contrast than a button.
        state.bg_fill = fill.lerp_to_gamma(TEXT, 0.12);
        state.weak_bg_fill = fill;
        state.bg_stroke = Stroke::new(1.0, edge);
        state.fg_stroke.color = TEXT;
        state.corner_radius = 4.into();
    }
}

pub fn is_touch(interface: &egui::Context) -> bool {
    matches!(interface.os(), OperatingSystem::Android | OperatingSystem::IOS)
        || interface.input(|input| input.has_touch_screen())
}

/// Makes room for fingers, once there is a sign of them.
pub fn adapt(ui: &mut egui::Ui) {
    if is_touch(ui.ctx())
        && ui.spacing().interact_size.y < TOUCH_ROW_HEIGHT
        && !ui.input(|input| input.pointer.any_down() || input.pointer.any_released())
    {
        ui.ctx().global_style_mut(|style| style.spacing.interact_size = vec2(TOUCH_ROW_HEIGHT - 6.0, TOUCH_ROW_HEIGHT));
        ui.reset_style();
    }
}

pub fn bar() -> egui::Frame {
    egui::Frame::new().fill(BAR).inner_margin(egui::Margin::symmetric(6, 3))
}

pub fn panel() -> egui::Frame {
    egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 6))
}
