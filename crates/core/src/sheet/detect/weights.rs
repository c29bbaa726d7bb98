//! The weight of each cue. A positive weight counts for a grid, and a negative one against it.
//!
//! The weights are fitted together, so changing one cue shifts the best values of the others. `tools/grids` refits
//! them and rewrites the numbers here; see `docs/grids.md`.

super::score::weights! {
    axis_cues {
        clear_cuts: 3.0,
        worst_cut: -3.0,
        seams: 4.4,
        seams_over_middles: 3.6,
        repetition: 5.3,
        repetition_peak: 4.5,
        many_cuts: 0.9,
        many_bad_cuts: -1.6,
        hollow_cells: -4.6,
        hollow_divided_cells: -6.0,
        off_centre: -9.7,
        drift: -9.5,
        empty_inside: -4.4,
        empty_at_end: -3.0,
        imbalance: 2.9,
        spare_lines: -4.5,
        padded_to_power_of_two: 2.5,
        gutter: -2.9,
        tight_gutter: 1.7,
        border_gutter: -0.6,
        extruded_gutter: 4.9,
        ruled_gutter: -8.7,
        distinct_rules: 6.7,
        multiple_of_eight: 1.0,
        power_of_two: 0.9,
        small_cells: -8.3,
    }
    pair_cues {
        whole: 2.7,
        whole_square: 1.3,
        table: 0.6,
        // Not fitted: only a file's name should overrule this.
        lone_sprite: -15.0,
        square_cells: 3.2,
        elongation: -2.3,
        vertical_strip: -2.0,
        unequal_gutters: -9.0,
        // Not fitted: the pixels cannot tell the two apart, so this chooses the spare pixel.
        gutters_or_spare_pixel: -4.0,
        tight_cells: 1.6,
        unequal_clearance: -3.7,
    }
}
