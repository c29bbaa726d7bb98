//! Each flag of each command has its effect.
//!
//! The last test fails if the `cases!` table leaves out a flag that `--help` lists.

mod bench;
mod case;
mod common;
mod export;
mod play;
mod scenes;
mod sources;

use std::collections::BTreeSet;

use self::case::Case;
use crate::program::{kineograph, succeed, text};

/// The commands that take each group of flags. The empty name is the program with no command.
const SCENES: &[&str] = &["", "demo", "play"];
const SOURCES: &[&str] = &["play", "info", "export"];
const ALL: &[&str] = &["", "demo", "play", "info", "export", "bench", "adapters"];

/// Each row becomes a test, which runs the named function once for each command.
macro_rules! cases {
    ($($(#[$attribute:meta])* $module:ident::$check:ident: $commands:expr, $flags:literal;)+) => {
        const CASES: &[(&[&str], &str)] = &[$(($commands, $flags)),+];

        mod effect_of {
            use super::{ALL, Case, SCENES, SOURCES};
            $(#[test]
            $(#[$attribute])*
            fn $check() {
                for command in $commands.iter() { Case::run(command, $flags, super::$module::$check); }
            })+
        }
    };
}

cases! {
    common::help: ALL, "-h --help";
    common::version: &[""], "-V --version";
    scenes::size_and_scale_factor: SCENES, "--size --scale-factor";
    scenes::capture_format: SCENES, "--capture";
    scenes::force: &["", "demo", "play", "bench"], "--force";
    sources::root: &["demo", "play", "info", "export"], "--root";
    scenes::at_and_trace: SCENES, "--at --trace";
    scenes::recording_times: SCENES, "--seconds --capture-fps --fps-cap --lag";
    scenes::no_overlay: SCENES, "--no-overlay";
    scenes::software: &["", "demo", "play", "bench"], "--software";
    scenes::seed: &["", "demo"], "--seed";
    #[cfg(target_os = "linux")] #[ignore = "needs Xvfb; scripts/test runs it"]
    scenes::vsync_and_exit_after: SCENES, "--vsync --no-vsync --exit-after";
    #[cfg(target_os = "linux")] #[ignore = "needs Xvfb; scripts/test runs it"]
    scenes::mute: &["demo"], "--mute";
    scenes::sequence_frames_and_period: &["demo"], "--frames --period";
    scenes::crowd_size: &["demo"], "--sprites";
    sources::grid: SOURCES, "--grid --margin --spacing --count --cells";
    sources::other_cuts: SOURCES, "--grid-count --islands";
    sources::strict: SOURCES, "--strict";
    sources::timing: SOURCES, "--fps --period";
    sources::clip: SOURCES, "--clip";
    sources::layers: SOURCES, "--layer --hide-layer";
    sources::level: SOURCES, "--level";
    sources::map_time: &["export"], "--at";
    sources::atlas_image: SOURCES, "--image";
    sources::max_memory: SOURCES, "--max-memory";
    sources::color_key: &["play", "export"], "--color-key";
    play::zoom_and_background: &["play"], "--zoom --background";
    play::filter: &["play"], "--filter";
    play::speed: &["play"], "--speed";
    play::guides: &["play"], "--guides";
    play::compare: &["play"], "--compare";
    common::json: &["info", "bench"], "--json";
    export::export_output: &["export"], "-o --output --scale --force";
    export::export_picture: &["export"], "--frames --crop --background --dither";
    export::export_sheet: &["export"], "--columns --padding --extrude --max-size --format";
    export::export_packing: &["export"], "--power-of-two --bleed --trim-threshold --normal-map";
    export::max_bytes: &["export"], "--max-bytes";
    export::watch: &["export"], "--watch";
    export::each_clip: &["export"], "--each-clip";
    bench::bench_picture: &["bench"], "--capture --sheet --sprites --frames";
    bench::bench_area: &["bench"], "--area";
    bench::bench_zoom: &["bench"], "--zoom";
    bench::bench_extras: &["bench"], "--extras";
    bench::bench_threads: &["bench"], "--threads";
}

/// Flags whose effect cannot be seen from outside the program, and why.
const UNOBSERVABLE: [(&str, &str, &str); 5] = [
    ("", "--mute", "the showcase has no sound; `window_flags_reach_the_options` tests the option"),
    ("play", "--mute", "the viewer has no sound; `window_flags_reach_the_options` tests the option"),
    ("play", "--seed", "the viewer uses no random numbers"),
    ("info", "--color-key", "`info` prints nothing that depends on pixels"),
    ("bench", "--overlap", "it changes only timings; `overlap_waits_for_the_previous_frame_only` tests it"),
];

#[test]
fn every_flag_that_help_lists_has_a_case() {
    let help = |command: &str| text(&succeed(&mut kineograph(&format!("{command} --help"))).stdout).to_owned();
    let overview = help("");
    let rows = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = rows.map_while(|row| row.split_whitespace().next()).filter(|command| *command != "help");
    let mut listed = BTreeSet::new();
    for command in commands.chain([""]) {
        // A flag's row starts with its names, as in `-o, --output <OUT>`.
        for row in help(command).lines() {
            let names = row.split_whitespace().take_while(|word| word.starts_with('-') && word.len() > 1);
            listed.extend(names.map(|name| (command, name.trim_end_matches(',').to_owned())));
        }
    }
    let mut covered = BTreeSet::from(UNOBSERVABLE.map(|(command, flag, _)| (command, flag.to_owned())));
    for (commands, flags) in CASES {
        covered.extend(commands.iter().flat_map(|command| flags.split(' ').map(|flag| (*command, flag.to_owned()))));
    }
    let without_case = &listed - &covered;
    let not_in_help = &covered - &listed;
    assert!(
        without_case.is_empty() && not_in_help.is_empty(),
        "no case: {without_case:?}; not in --help: {not_in_help:?}"
    );
}
