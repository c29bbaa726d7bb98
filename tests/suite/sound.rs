//! Sounds and music, by the samples that are mixed.

use std::time::Duration;

use kineograph::audio::Mixer;
use kineograph::error::ErrorKind;
use kineograph::{Audio, Clip, Music, Player, Sound, Timing, Voice};

use crate::support::*;

/// Half a second of 440 Hz at half scale, 22,050 samples a second, through oggenc and LAME.
const TONES: [(&str, &[u8]); 2] =
    [("tone.ogg", include_bytes!("../sounds/tone.ogg")), ("tone.mp3", include_bytes!("../sounds/tone.mp3"))];

/// A mono WAV at 48 kHz, which holds each level for the given number of milliseconds.
pub fn wav(levels: &[(f32, usize)]) -> Vec<u8> {
    let samples: Vec<u8> =
        levels.iter().flat_map(|&(level, ms)| ((level * 32_768.0) as i16).to_le_bytes().repeat(ms * 48)).collect();
    let size = samples.len() as u32;
    let format = [16, 1 | 1 << 16, 48_000, 96_000, 2 | 16 << 16].map(u32::to_le_bytes).concat();
    [b"RIFF", &(size + 36).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &size.to_le_bytes(), &samples].concat()
}

fn hum(level: f32, milliseconds: usize) -> Sound {
    Sound::decode("hum.wav", &wav(&[(level, milliseconds)])).unwrap()
}

fn listen(mixer: &mut Mixer, milliseconds: usize) -> Vec<f32> {
    let mut samples = vec![[0.0; 2]; milliseconds * 48];
    mixer.mix(&mut samples);
    assert!(samples.iter().all(|[left, right]| left == right));
    samples.into_iter().map(|[left, _]| left).collect()
}

/// Mixes this many milliseconds, and returns the last sample in thousandths.
pub fn level_after(mixer: &mut Mixer, milliseconds: usize) -> i32 {
    (listen(mixer, milliseconds).last().unwrap() * 1000.0).round() as i32
}

#[test]
fn a_sound_overlaps_itself() {
    let (mut audio, mut mixer) = Audio::offline();
    let shot = hum(0.125, 100);
    assert_eq!(shot.length(), MS * 100);
    let mut levels = Vec::new();
    for step in 0..6 {
        if step < 3 {
            audio.play(&shot);
        }
        levels.push(level_after(&mut mixer, 30));
    }
    assert_eq!(levels, [125, 250, 375, 250, 125, 0]);
}

#[test]
fn volume_pause_and_stop() {
    let (mut audio, mut mixer) = Audio::offline();
    let mut voice = audio.play(&hum(0.5, 200));
    voice.set_volume(0.5);
    assert_eq!(level_after(&mut mixer, 20), 250);
    audio.set_volume(0.2);
    assert_eq!(level_after(&mut mixer, 20), 50);
    voice.pause();
    assert_eq!(level_after(&mut mixer, 1000), 0);
    voice.resume();
    assert_eq!(level_after(&mut mixer, 20), 50);
    audio.set_volume(f32::NAN);
    assert_eq!(level_after(&mut mixer, 20), 0);
    audio.set_volume(1.0);
    voice.stop();
    listen(&mut mixer, 20);
    voice.resume();
    assert_eq!(level_after(&mut mixer, 20), 0);
}

/// Mixes on another thread, as a device does.
fn listen_on_another_thread(mixer: &mut Mixer, milliseconds: usize) -> Vec<f32> {
    std::thread::scope(|scope| scope.spawn(|| listen(mixer, milliseconds)).join().unwrap())
}

/// Each run of equal samples, as its level in thousandths and its number of samples.
fn runs(samples: &[f32]) -> Vec<(i32, usize)> {
    let levels: Vec<i32> = samples.iter().map(|sample| (sample * 1000.0).round() as i32).collect();
    levels.chunk_by(PartialEq::eq).map(|run| (run[0], run.len())).collect()
}

type Setting = fn(&mut Voice);

/// Each setting, and the level in thousandths that it gives a source of 0.5.
const SETTINGS: [(Setting, i32); 5] = [
    (|voice| voice.set_volume(0.0), 0),
    (|voice| voice.set_volume(0.25), 125),
    (|voice| voice.set_volume(1.5), 750),
    (Voice::pause, 0),
    (Voice::stop, 0),
];

#[test]
fn a_setting_after_play_applies_from_the_first_sample() {
    for (set, level) in SETTINGS {
        let (mut audio, mut mixer) = Audio::offline();
        let mut voice = audio.play(&hum(0.5, 100));
        set(&mut voice);
        assert_eq!(runs(&listen(&mut mixer, 50)), [(level, 2400)]);
    }
}

#[test]
fn a_sound_starts_at_once_and_plays_whole_even_if_its_voice_is_kept() {
    let (mut audio, mut mixer) = Audio::offline();
    let _voice = audio.play(&hum(0.5, 20));
    assert_eq!(runs(&listen_on_another_thread(&mut mixer, 50)), [(500, 960), (0, 1440)]);
}

#[test]
fn a_sound_that_is_paused_at_once_resumes_from_its_first_sample() {
    let (mut audio, mut mixer) = Audio::offline();
    let mut voice = audio.play(&hum(0.5, 20));
    voice.resume();
    voice.pause();
    assert_eq!(runs(&listen(&mut mixer, 50)), [(0, 2400)]);
    voice.resume();
    assert_eq!(runs(&listen(&mut mixer, 50)), [(500, 960), (0, 1440)]);
}

#[test]
fn a_later_change_is_faded_over_ten_milliseconds() {
    for (set, level) in SETTINGS {
        let (mut audio, mut mixer) = Audio::offline();
        let mut voice = audio.play(&hum(0.5, 100));
        listen(&mut mixer, 5);
        set(&mut voice);
        for (index, sample) in listen(&mut mixer, 20).into_iter().enumerate() {
            let expected = 0.5 + (level as f32 / 1000.0 - 0.5) * (index as f32 / 480.0).min(1.0);
            assert!((sample - expected).abs() < 0.002, "sample {index} is {sample}, not {expected}");
        }
    }
}

#[test]
fn the_master_volume_applies_from_the_first_sample() {
    let (mut audio, mut mixer) = Audio::offline();
    for (volume, level) in [(0.0, 0), (0.5, 250), (0.1, 50)] {
        audio.set_volume(volume);
        audio.play(&hum(0.5, 20));
        assert_eq!(runs(&listen(&mut mixer, 20)), [(level, 960)]);
    }
}

#[test]
fn of_many_plays_in_one_update_the_loudest_is_heard_once() {
    let rising: Vec<f32> = (0..=1000).map(|step| step as f32 / 1000.0).collect();
    for volumes in [&[0.0, 1.0][..], &[1.0, 0.0], &[0.1, 1.0, 0.5], &[1.0; 1000], &rising] {
        let (mut audio, mut mixer) = Audio::offline();
        let shot = hum(0.25, 20);
        let mut voices: Vec<Voice> = volumes.iter().map(|_| audio.play(&shot)).collect();
        for (voice, volume) in voices.iter_mut().zip(volumes) {
            voice.set_volume(*volume);
        }
        // The repeats leave room for another sound.
        audio.play(&hum(0.125, 20));
        assert_eq!(runs(&listen(&mut mixer, 30)), [(375, 960), (0, 480)]);
    }
    for silence in [Voice::pause, Voice::stop] {
        let (mut audio, mut mixer) = Audio::offline();
        let shot = hum(0.25, 20);
        silence(&mut audio.play(&shot));
        audio.play(&shot).set_volume(0.5);
        assert_eq!(runs(&listen(&mut mixer, 30)), [(125, 960), (0, 480)]);
    }
}

#[test]
fn a_play_that_has_just_started_gives_way_only_to_a_louder_one() {
    let shot = Sound::decode("shot.wav", &wav(&[(0.5, 1), (0.25, 99)])).unwrap();
    let play_both = |first: f32, second: f32| {
        let (mut audio, mut mixer) = Audio::offline();
        audio.play(&shot).set_volume(first);
        listen(&mut mixer, 10);
        audio.play(&shot).set_volume(second);
        (listen(&mut mixer, 10), audio, mixer)
    };
    for second in [0.1, 1.0] {
        assert_eq!(runs(&play_both(1.0, second).0), [(250, 480)]);
    }
    // The loud one is heard from its own start, while the quiet one fades out.
    let (samples, mut audio, mut mixer) = play_both(0.1, 1.0);
    assert_eq!([runs(&samples[..1]), runs(&samples[479..])], [[(525, 1)], [(250, 1)]]);
    // The 15 ms now count from the loud one.
    audio.play(&shot);
    assert_eq!(runs(&listen(&mut mixer, 10)), [(250, 480)]);
}

#[test]
fn stopped_voices_free_their_places_among_the_128() {
    let (mut audio, mut mixer) = Audio::offline();
    let music = Music::decode("tune.wav", &wav(&[(0.5, 10)])).unwrap();
    let mut voices: Vec<Voice> = (0..127).map(|_| audio.play(&hum(0.001, 100))).collect();
    voices.push(audio.play_music(&music).unwrap());
    assert_eq!(audio.play_music(&music).unwrap_err().kind(), ErrorKind::LimitExceeded);
    for voice in &mut voices {
        voice.stop();
    }
    for _ in 0..3 {
        drop(listen(&mut mixer, 1));
    }
    for _ in 0..128 {
        drop(audio.play(&hum(1.0 / 256.0, 10)));
    }
    assert_eq!(level_after(&mut mixer, 5), 500);
}

#[test]
fn a_file_error_has_a_kind() {
    let folder = tempfile::tempdir().unwrap();
    let whole = wav(&[(0.25, 200)]);
    for (name, bytes, kind) in [
        ("absent.ogg", None, ErrorKind::NotFound),
        ("words.wav", Some(&b"plain words"[..]), ErrorKind::Unsupported),
        ("cut.wav", Some(&whole[..9000]), ErrorKind::Corrupt),
        ("empty.wav", Some(&wav(&[])), ErrorKind::Corrupt),
    ] {
        let path = folder.path().join(name);
        bytes.inspect(|bytes| std::fs::write(&path, bytes).unwrap());
        let errors = [Sound::open(&path).unwrap_err(), Music::open(&path).unwrap_err()];
        assert_eq!(errors.each_ref().map(|error| error.kind()), [kind; 2], "{errors:?}");
    }
}

#[test]
fn a_marker_plays_its_sound_and_a_stall_plays_it_once() {
    let (mut audio, mut mixer) = Audio::offline();
    let step = hum(0.125, 50);
    let mut walk = Player::new(Clip::new(0..4, Timing::Each(MS * 100)).unwrap().with_marker(2, "step").unwrap());
    let levels = [MS * 150, MS * 100, MS * 100, Duration::from_secs(600)].map(|elapsed| {
        audio.play_markers(walk.advance(elapsed), &[("jump", &hum(0.5, 50)), ("step", &step)]);
        (listen(&mut mixer, 100)[1200] * 1000.0).round() as i32
    });
    assert_eq!(levels, [0, 125, 0, 125]);
}

/// Mixes until `enough` returns true, sleeping in between so that the decoder's thread can run.
fn listen_until(mixer: &mut Mixer, mut enough: impl FnMut(Vec<f32>) -> bool) {
    let heard = (0..20_000).any(|_| {
        std::thread::sleep(MS);
        enough(listen(mixer, 10))
    });
    assert!(heard, "it never came");
}

#[test]
fn music_streams_from_its_file_and_loops_until_it_is_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tune.wav");
    std::fs::write(&path, wav(&[(0.25, 30), (-0.5, 30)])).unwrap();
    let (mut audio, mut mixer) = Audio::offline();
    let mut voice = audio.play_music(&Music::open(&path).unwrap()).unwrap();
    let mut notes = Vec::new();
    listen_until(&mut mixer, |samples| {
        notes.extend(samples.into_iter().filter(|sample| [0.25, -0.5].contains(sample)));
        notes.dedup();
        notes.len() >= 6
    });
    assert_eq!(notes[..6], [0.25, -0.5, 0.25, -0.5, 0.25, -0.5]);
    voice.stop();
    listen_until(&mut mixer, |samples| samples.iter().all(|sample| *sample == 0.0));
    assert!(listen(&mut mixer, 200).iter().all(|sample| *sample == 0.0));
    audio.check().unwrap();
}

#[test]
fn ogg_vorbis_and_mp3_play_at_their_pitch_and_level() {
    let rises = |samples: &[f32]| samples.windows(2).filter(|pair| pair[0] < 0.2 && pair[1] >= 0.2).count();
    // An MP3 has no end to miss, so one that is cut short plays as far as it goes.
    for (name, bytes) in TONES.into_iter().chain([("cut.mp3", &TONES[1].1[..2000])]) {
        let (mut audio, mut mixer) = Audio::offline();
        audio.play(&Sound::decode(name, bytes).unwrap());
        let middle = &listen(&mut mixer, 600)[4800..16_800];
        let loudness = (middle.iter().map(|sample| sample * sample).sum::<f32>() / middle.len() as f32).sqrt();
        assert!(rises(middle).abs_diff(110) <= 1 && (loudness - 0.354).abs() < 0.03, "{name}: {loudness}");

        // As music it loops: three times its 220 cycles.
        audio.play_music(&Music::decode(name, bytes).unwrap()).unwrap();
        let mut cycles = 0;
        listen_until(&mut mixer, |samples| {
            audio.check().unwrap();
            cycles += rises(&samples);
            cycles > 660
        });
    }
}

#[test]
fn a_corrupt_file_is_an_error_that_names_it() {
    let whole = wav(&[(0.25, 200)]);
    let mut no_rate = whole.clone();
    no_rate[24..28].fill(0);
    for bytes in [&[][..], b"plain words", &whole[..30], &wav(&[]), &no_rate, &TONES[0].1[..100]] {
        assert_refused(Sound::decode("bad.wav", bytes), &["bad.wav"]);
        assert_refused(Music::decode("bad.wav", bytes), &["bad.wav"]);
    }
    assert_refused(Sound::open("absent.ogg"), &["absent.ogg"]);
    for (name, bytes) in [("cut.wav", &*whole), TONES[0]] {
        assert_refused(Sound::decode(name, &bytes[..bytes.len() * 9 / 10]), &[name]);
        assert_refused(Music::decode(name, &bytes[..bytes.len() * 9 / 10]), &[name]);
    }

    let (mut audio, mut mixer) = Audio::offline();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut.wav");
    std::fs::write(&path, &whole).unwrap();
    let music = Music::open(&path).unwrap();
    std::fs::write(&path, &whole[..9000]).unwrap();
    audio.play_music(&music).unwrap();
    let mut outcome = Ok(());
    listen_until(&mut mixer, |_| {
        outcome = audio.check();
        outcome.is_err()
    });
    assert_refused(outcome, &["cut.wav"]);
}
