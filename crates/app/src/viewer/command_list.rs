//! Every command, with its name, its icon and its keys. The menus, the buttons and the help are all made from this.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

use super::Mode;
use super::selection::{Reach, Tool};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Open,
    OpenFolder,
    PreviousFile,
    NextFile,
    Reload,
    Save,
    Revert,
    Export,
    ExportKept,
    Close,
    Quit,
    Undo,
    Redo,
    AddClip,
    RenameClip,
    RemoveClip,
    EditRate,
    EditDuration,
    AddMarker,
    AddBox,
    RemoveBox,
    AlignFeet(Reach),
    Use(Tool),
    Show(Mode),
    ZoomIn,
    ZoomOut,
    Fit,
    ActualSize,
    Background,
    Filter,
    OnionSkins,
    Guides,
    Panels,
    FullScreen,
    Pin,
    CompareWithFile,
    Difference,
    Play,
    PreviousFrame,
    NextFrame,
    FirstFrame,
    LastFrame,
    Slower,
    Faster,
    Reverse,
    Loop,
    PreviousClip,
    NextClip,
    Help,
    Diagnostics,
}

pub struct Look {
    pub name: &'static str,
    pub icon: Icon,
    /// The first is the one that is shown.
    pub keys: Vec<KeyboardShortcut>,
}

/// Each menu's groups of commands.
pub const MENUS: [(&str, &[&[Command]]); 5] = {
    use Command::*;
    [
        (
            "File",
            &[
                &[Open, OpenFolder],
                &[PreviousFile, NextFile, Reload],
                &[Save, Revert],
                &[Export, ExportKept],
                &[Close, Quit],
            ],
        ),
        (
            "Edit",
            &[
                &[Undo, Redo],
                &[AddClip, RenameClip, RemoveClip, EditRate],
                &[EditDuration, AddMarker, AddBox, RemoveBox],
                &[AlignFeet(Reach::Clip), AlignFeet(Reach::All)],
                &[Use(Tool::Pan), Use(Tool::Pivot), Use(Tool::Box), Use(Tool::Probe)],
            ],
        ),
        (
            "View",
            &[
                &[Show(Mode::Browse), Show(Mode::Cut), Show(Mode::Animate), Show(Mode::Export)],
                &[ZoomIn, ZoomOut, Fit, ActualSize],
                &[Background, Filter, OnionSkins, Guides],
                &[Pin, CompareWithFile, Difference],
                &[Panels, FullScreen],
            ],
        ),
        (
            "Play",
            &[
                &[Play, PreviousFrame, NextFrame, FirstFrame, LastFrame],
                &[Slower, Faster, Reverse, Loop],
                &[PreviousClip, NextClip],
            ],
        ),
        ("Help", &[&[Help, Diagnostics]]),
    ]
};

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten().copied())
    }

    pub fn look(self) -> Look {
        let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
        let shift = |key| KeyboardShortcut::new(Modifiers::SHIFT, key);
        let control = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let both = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
        let (name, icon, keys) = match self {
            Self::Open => ("Open…", Icon::File, vec![control(Key::O)]),
            Self::OpenFolder => ("Open a folder…", Icon::FolderOpen, vec![both(Key::O)]),
            Self::PreviousFile => ("Previous file", Icon::ArrowLeft, vec![plain(Key::PageUp)]),
            Self::NextFile => ("Next file", Icon::ArrowRight, vec![plain(Key::PageDown)]),
            Self::Reload => ("Read again", Icon::RefreshCw, vec![plain(Key::F5)]),
            Self::Save => ("Save", Icon::Save, vec![control(Key::S)]),
            Self::Revert => ("Revert to saved", Icon::RotateCcw, vec![]),
            Self::Export => ("Export now", Icon::Download, vec![control(Key::E)]),
            Self::ExportKept => ("Run the project's exports", Icon::Package, vec![both(Key::E)]),
            Self::Close => ("Close", Icon::X, vec![control(Key::W)]),
            Self::Quit => ("Quit", Icon::LogOut, vec![control(Key::Q)]),
            Self::Undo => ("Undo", Icon::Undo2, vec![control(Key::Z)]),
            Self::Redo => ("Redo", Icon::Redo2, vec![both(Key::Z), control(Key::Y)]),
            Self::AddClip => ("Add a clip", Icon::Plus, vec![plain(Key::A)]),
            Self::RenameClip => ("Rename the clip", Icon::Pencil, vec![plain(Key::F2)]),
            Self::RemoveClip => ("Remove the clip", Icon::Trash2, vec![shift(Key::Delete)]),
            Self::EditRate => ("Set the clip's rate", Icon::Gauge, vec![plain(Key::T)]),
            Self::EditDuration => ("Set the frame's duration", Icon::Timer, vec![plain(Key::D)]),
            Self::AddMarker => ("Add a marker", Icon::Flag, vec![plain(Key::M)]),
            Self::AddBox => ("Add a hit box", Icon::SquarePlus, vec![shift(Key::X)]),
            Self::RemoveBox => ("Remove the hit box", Icon::SquareX, vec![plain(Key::Delete)]),
            Self::AlignFeet(Reach::All) => ("Align the feet of all frames", Icon::Footprints, vec![shift(Key::J)]),
            Self::AlignFeet(_) => ("Align the feet of this clip", Icon::Footprints, vec![plain(Key::J)]),
            Self::Use(Tool::Pan) => ("Pan tool", Icon::Hand, vec![plain(Key::Q)]),
            Self::Use(Tool::Pivot) => ("Pivot tool", Icon::Crosshair, vec![plain(Key::W)]),
            Self::Use(Tool::Box) => ("Hit box tool", Icon::SquareDashed, vec![plain(Key::X)]),
            Self::Use(Tool::Probe) => ("Pixel tool", Icon::Pipette, vec![plain(Key::I)]),
            Self::Show(Mode::Browse) => ("Browse", Icon::LayoutGrid, vec![control(Key::B)]),
            Self::Show(Mode::Cut) => ("Cut", Icon::Scissors, vec![plain(Key::G)]),
            Self::Show(Mode::Animate) => ("Animate", Icon::Film, vec![shift(Key::A)]),
            Self::Show(Mode::Export) => ("Export", Icon::Share, vec![plain(Key::E)]),
            Self::ZoomIn => ("Zoom in", Icon::ZoomIn, vec![plain(Key::Plus), plain(Key::Equals), shift(Key::Equals)]),
            Self::ZoomOut => ("Zoom out", Icon::ZoomOut, vec![plain(Key::Minus)]),
            Self::Fit => ("Fit the window", Icon::Maximize, vec![plain(Key::Num0)]),
            Self::ActualSize => ("Actual size", Icon::Scan, vec![plain(Key::Num1)]),
            Self::Background => ("Next background", Icon::PaintBucket, vec![plain(Key::B)]),
            Self::Filter => ("Next texture filter", Icon::Blend, vec![plain(Key::F)]),
            Self::OnionSkins => ("Onion skins", Icon::Layers2, vec![plain(Key::N)]),
            Self::Guides => ("Guides", Icon::Ruler, vec![plain(Key::P)]),
            Self::Panels => ("Hide the panels", Icon::EyeOff, vec![plain(Key::O)]),
            Self::FullScreen => ("Full screen", Icon::Expand, vec![plain(Key::F11)]),
            Self::Pin => ("Pin this version to compare", Icon::Columns2, vec![plain(Key::S)]),
            Self::CompareWithFile => ("Compare with a file…", Icon::Files, vec![control(Key::D)]),
            Self::Difference => ("Show the pixels that differ", Icon::Diff, vec![shift(Key::S)]),
            Self::Play => ("Play or pause", Icon::Play, vec![plain(Key::Space)]),
            Self::PreviousFrame => ("Previous frame", Icon::StepBack, vec![plain(Key::ArrowLeft), plain(Key::Comma)]),
            Self::NextFrame => ("Next frame", Icon::StepForward, vec![plain(Key::ArrowRight), plain(Key::Period)]),
            Self::FirstFrame => ("First frame", Icon::SkipBack, vec![plain(Key::Home)]),
            Self::LastFrame => ("Last frame", Icon::SkipForward, vec![plain(Key::End)]),
            Self::Slower => ("Slower", Icon::Turtle, vec![plain(Key::OpenBracket)]),
            Self::Faster => ("Faster", Icon::Rabbit, vec![plain(Key::CloseBracket)]),
            Self::Reverse => ("Preview backwards", Icon::Rewind, vec![plain(Key::R)]),
            Self::Loop => ("Preview in a loop", Icon::Repeat, vec![plain(Key::Enter)]),
            Self::PreviousClip => ("Previous clip", Icon::ArrowUp, vec![plain(Key::ArrowUp)]),
            Self::NextClip => ("Next clip", Icon::ArrowDown, vec![plain(Key::ArrowDown)]),
            Self::Help => {
                ("Keys", Icon::Keyboard, vec![plain(Key::F1), plain(Key::H), plain(Key::Slash), shift(Key::Slash)])
            }
            Self::Diagnostics => ("Diagnostics", Icon::Activity, vec![plain(Key::F12)]),
        };
        Look { name, icon, keys }
    }
}
