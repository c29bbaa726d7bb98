//! Losing and regaining a device. The tests stand in for the device and for its threads.

use std::sync::Arc;
use std::time::Duration;

use super::clock::Clock;
use super::device::{Connection, Device, Mix};
use super::{Audio, Music, Output, Sound};

/// A mono WAV at 8 kHz that holds one level.
fn wav(level: f32, milliseconds: usize) -> Vec<u8> {
    let samples = ((level * 32_768.0) as i16).to_le_bytes().repeat(milliseconds * 8);
    let size = samples.len() as u32;
    let format = [16, 1 | 1 << 16, 8000, 16_000, 2 | 16 << 16].map(u32::to_le_bytes).concat();
    [b"RIFF", &(size + 36).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &size.to_le_bytes(), &samples].concat()
}

fn hum(level: f32, milliseconds: usize) -> Sound {
    Sound::decode("hum.wav", &wav(level, milliseconds)).unwrap()
}

fn tune(level: f32) -> Music {
    Music::decode("tune.wav", &wav(level, 30)).unwrap()
}

struct Fake {
    audio: Audio,
    mix: Arc<Mix>,
    connection: Connection<()>,
}

impl Fake {
    fn new() -> Self {
        let (device, mix) = Device::new();
        let audio = Audio::with_output(Output::Device(Box::new(device), Clock::Samples(Arc::default())));
        Self { audio, connection: Connection::new(Arc::clone(&mix)), mix }
    }

    fn plug_in(&mut self) {
        assert_eq!(self.connection.maintain(|_| Ok(())), None);
    }

    /// Returns the notice, if there is one.
    fn unplug(&mut self) -> Option<String> {
        self.mix.mark_failed();
        self.connection.maintain(|_| Err("unplugged".to_owned()))
    }

    fn wait(&self, milliseconds: u64) {
        for _ in 0..milliseconds / 20 {
            self.mix.discard_if_disconnected(Duration::from_millis(20));
        }
    }

    /// The next 100 ms, as levels in thousandths.
    fn listen(&self, sample_rate: u32) -> Vec<i32> {
        let mut samples = vec![0.0; sample_rate as usize / 10];
        self.mix.fill(&mut samples, 1, sample_rate);
        samples.iter().map(|sample| (sample * 1000.0).round() as i32).collect()
    }

    /// Music is decoded on another thread, so it may take a while to come.
    fn await_level(&self, level: i32) {
        let heard = (0..20_000).any(|_| {
            std::thread::sleep(Duration::from_millis(1));
            self.listen(8000).iter().filter(|sample| **sample == level).count() > 400
        });
        assert!(heard, "{level} never came");
    }
}

#[test]
fn music_returns_with_the_device_and_its_voice_still_controls_it() {
    let mut fake = Fake::new();
    fake.plug_in();
    let mut voice = fake.audio.play_music(&tune(0.5)).unwrap();
    fake.await_level(500);
    fake.unplug();
    voice.set_volume(0.5);
    fake.wait(1000);
    fake.plug_in();
    fake.await_level(250);
    voice.stop();
    fake.listen(8000);
    assert_eq!(fake.listen(8000), [0; 800]);
    fake.audio.check().unwrap();
}

#[test]
fn with_no_device_nothing_piles_up_or_comes_out_later() {
    for had_device in [false, true] {
        let mut fake = Fake::new();
        if had_device {
            fake.plug_in();
        }
        fake.unplug();
        // More than the 128 that can play at once.
        for _ in 0..150 {
            fake.audio.play(&hum(0.25, 30));
            fake.audio.play_music(&tune(0.25)).unwrap().stop();
            fake.wait(60);
        }
        fake.plug_in();
        assert_eq!(fake.listen(8000), [0; 800]);
        fake.audio.play(&hum(0.5, 200));
        assert_eq!(fake.listen(8000), [500; 800]);
    }
}

#[test]
fn a_sound_keeps_its_time_through_an_outage_and_a_change_of_sample_rate() {
    let mut fake = Fake::new();
    fake.plug_in();
    fake.audio.play(&hum(0.5, 350));
    // With a device, nothing is discarded.
    fake.wait(1000);
    assert_eq!(fake.listen(8000), [500; 800]);
    // Discarding starts with the failure, and goes on during a slow attempt to open a device.
    fake.mix.mark_failed();
    fake.wait(100);
    fake.connection.maintain(|mix| {
        mix.discard_if_disconnected(Duration::from_millis(100));
        Ok(())
    });
    let remaining = fake.listen(48_000).iter().filter(|level| **level > 250).count();
    assert!(remaining.abs_diff(50 * 48) < 48, "{remaining} samples");
}

#[test]
fn only_the_first_failure_is_reported() {
    let mut fake = Fake::new();
    assert_eq!([fake.unplug(), fake.unplug()], [Some("unplugged".to_owned()), None]);
    fake.plug_in();
    assert_eq!(fake.unplug(), None);
}

#[test]
fn a_stream_is_opened_again_only_if_it_has_failed() {
    let mut fake = Fake::new();
    let attempts = [true, false, false].map(|fails_at_once| {
        let mut attempted = false;
        fake.connection.maintain(|mix| {
            attempted = true;
            if fails_at_once {
                mix.mark_failed();
            }
            Ok(())
        });
        attempted
    });
    assert_eq!(attempts, [true, true, false]);
}
