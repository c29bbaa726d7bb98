//! Volume, pitch, pan, looping and fades, by the samples that are mixed.

use kineograph::audio::{Mixer, VoiceSettings};
use kineograph::{Audio, Music, Sound};

use crate::sound::{level_after, wav};
use crate::support::*;
use crate::waiting::eventually;

fn hum(milliseconds: usize) -> Sound {
    Sound::from_samples(48_000, vec![[0.5; 2]; milliseconds * 48]).unwrap()
}

fn stereo(mixer: &mut Mixer, milliseconds: usize) -> Vec<[f32; 2]> {
    let mut samples = vec![[0.0; 2]; milliseconds * 48];
    mixer.mix(&mut samples);
    samples
}

#[test]
fn settings_hold_from_the_first_sample_and_pan_keeps_the_power() {
    let (mut audio, mut mixer) = Audio::offline();
    let mut voice = audio.play_with(&hum(500), VoiceSettings::new().volume(0.5).pan(-1.0));
    let heard = Vec::from_iter(stereo(&mut mixer, 30).into_iter().skip_while(|sample| *sample == [0.0; 2]));
    assert!(
        heard.len() > 480
            && heard.iter().all(|[left, right]| (left - 0.125_f32.sqrt()).abs() < 1e-3 && right.abs() < 1e-3)
    );
    for pan in [0.5, 9.0, f32::NAN] {
        voice.set_pan(pan);
        let [left, right] = *stereo(&mut mixer, 30).last().unwrap();
        assert!((left * left + right * right - 0.125).abs() < 1e-3 && (right > left + 0.01) == (pan > 0.0), "{pan}");
    }
}

#[test]
fn pitch_multiplies_the_frequency() {
    let tone = (0..96_000).map(|index| [(index as f32 * std::f32::consts::TAU * 400.0 / 24_000.0).sin() * 0.5; 2]);
    let (mut audio, mut mixer) = Audio::offline();
    let mut voice = audio.play_with(&Sound::from_samples(24_000, tone).unwrap(), VoiceSettings::new().pitch(2.0));
    for (hertz, next) in [(800, 0.5), (200, f32::NAN), (400, 1.0)] {
        stereo(&mut mixer, 30);
        let rises = stereo(&mut mixer, 500).windows(2).filter(|pair| pair[0][0] < 0.0 && pair[1][0] >= 0.0).count();
        assert!(rises.abs_diff(hertz / 2) <= 1, "{rises} at {hertz}");
        voice.set_pitch(next);
    }
}

#[test]
fn a_loop_goes_on_until_it_is_told_not_to_and_music_can_play_once() {
    let (mut audio, mut mixer) = Audio::offline();
    let mut voice = audio.play_with(&hum(100), VoiceSettings::new().looping(true));
    assert_eq!(level_after(&mut mixer, 1050), 500);
    voice.set_looping(false);
    assert_eq!([level_after(&mut mixer, 20), level_after(&mut mixer, 100)], [500, 0]);

    let music = Music::decode("hum.wav", &wav(&[(0.25, 100)])).unwrap();
    drop(audio.play_music_with(&music, VoiceSettings::new().looping(false)).unwrap());
    eventually("the music", || (level_after(&mut mixer, 1) == 250).then_some(()));
    eventually("its end", || (level_after(&mut mixer, 1000) == 0).then_some(()));
    assert!(stereo(&mut mixer, 200).iter().all(|sample| *sample == [0.0; 2]));
}

#[test]
fn fades_are_straight_lines_and_a_fade_out_ends_the_sound() {
    let (mut audio, mut mixer) = Audio::offline();
    let mut voice = audio.play_with(&hum(100), VoiceSettings::new().looping(true).fade_in(MS * 1000));
    let mut expect = |milliseconds, level: i32| {
        let heard = level_after(&mut mixer, milliseconds);
        assert!((heard - level).abs() <= 8, "{heard}, not {level}");
    };
    expect(250, 125);
    expect(250, 250);
    voice.fade_to(0.1, MS * 400);
    expect(200, 150);
    expect(500, 50);
    voice.fade_out(MS * 100);
    expect(50, 25);
    expect(100, 0);
    voice.set_volume(1.0);
    expect(50, 0);
}

#[test]
fn music_and_effects_have_their_own_volumes_under_the_master() {
    let (mut audio, mut mixer) = Audio::offline();
    let _hum = audio.play_with(&hum(100), VoiceSettings::new().looping(true));
    audio.play_music(&Music::decode("hum.wav", &wav(&[(0.25, 1000)])).unwrap()).unwrap();
    for (effects, music, master, level) in [(0.2, 1.0, 1.0, 350), (1.0, 0.4, 0.5, 300), (f32::NAN, 1.0, 1.0, 250)] {
        audio.set_effects_volume(effects);
        audio.set_music_volume(music);
        audio.set_volume(master);
        eventually("the level", || (level_after(&mut mixer, 40) == level).then_some(()));
    }
}

#[test]
fn bad_samples_are_silent_or_refused() {
    assert_refused(Sound::from_samples(0, [[0.0; 2]]), &["rate", "not 0"]);
    assert_refused(Sound::from_samples(48_000, []), &["samples"]);
    let (mut audio, mut mixer) = Audio::offline();
    audio.play(&Sound::from_samples(48_000, [[f32::NAN, 0.25]; 4800]).unwrap());
    assert_eq!(stereo(&mut mixer, 50).last(), Some(&[0.0, 0.25]));
}
