//! Sound through a PulseAudio server of the test's own, checked by what that records.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::tempdir;

use crate::program::kineograph;
use crate::waiting::eventually;
use crate::window::{Desktop, Process};

const RATE: usize = 48_000;

/// Keeps a command to the server, the cookie and the settings in `folder`.
fn confined<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    let server = format!("unix:{}", folder.join("socket").display());
    command.envs(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"].map(|name| (name, folder))).env("PULSE_SERVER", server)
}

fn start_server(folder: &Path) -> Process {
    let mut server = Command::new("pulseaudio");
    server.args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]);
    server.arg("--load=module-null-sink sink_name=speaker format=float32le rate=48000");
    server.arg(format!("--load=module-native-protocol-unix socket={}", folder.join("socket").display()));
    let server = Process::start(confined(&mut server, folder).stderr(Stdio::null()));
    eventually("the sound server", || {
        confined(Command::new("pactl").arg("info"), folder).output().ok()?.status.success().then_some(())
    });
    server
}

/// The left channel of the first quarter of a second that the server plays after any silence.
fn record(folder: &Path) -> Vec<f32> {
    let mut recorder = Command::new("parec");
    recorder.args(["--device=speaker.monitor", "--format=float32le", "--rate=48000", "--latency-msec=50"]);
    let mut recorder = Process::start(confined(&mut recorder, folder).stdout(Stdio::piped()));
    let mut bytes = vec![0; RATE / 4 * 8];
    eventually("sound", || {
        recorder.0.stdout.as_mut()?.read_exact(&mut bytes).unwrap();
        let left: Vec<f32> = bytes.as_chunks().0.iter().step_by(2).map(|sample| f32::from_le_bytes(*sample)).collect();
        // On a busy machine the stream may run dry, which leaves a gap.
        let has_gap = left.chunks(64).any(|chunk| chunk.iter().all(|sample| *sample == 0.0));
        (!has_gap).then_some(left)
    })
}

/// The highest correlation of a recording with any stretch of the demo's tune, at the tune's own rate.
fn likeness_to_tune(recorded: &[f32]) -> f32 {
    let file = std::fs::read("../../assets/sounds/tune.wav").unwrap();
    let rate = u32::from_le_bytes(file[24..28].try_into().unwrap()) as usize;
    let tune: Vec<f32> = file[44..].as_chunks().0.iter().map(|sample| f32::from(i16::from_le_bytes(*sample))).collect();
    let heard: Vec<f32> = (0..1000).map(|index| recorded[index * RATE / rate]).collect();
    let dot = |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(one, other)| one * other).sum::<f32>();
    let likeness = |stretch: &[f32]| {
        let heard = &heard[..stretch.len()];
        dot(stretch, heard) / (dot(stretch, stretch) * dot(heard, heard)).sqrt()
    };
    // Comparing every stretch whole would take so long that only a few recordings were tried.
    tune.windows(heard.len()).filter(|stretch| likeness(&stretch[..24]) > 0.95).map(likeness).fold(0.0, f32::max)
}

#[test]
#[ignore = "needs Xvfb and PulseAudio; scripts/test runs it"]
fn a_game_is_heard_through_the_server_and_again_after_that_restarts() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("alsa.conf"), "").unwrap();
    let server = start_server(folder);
    let mut game = kineograph("demo rainbow --size 100x75 --fps-cap 10");
    let mut desktop = Desktop::open(confined(&mut game, folder).env("ALSA_CONFIG_PATH", folder.join("alsa.conf")));
    // The game's other sounds may lie over the tune.
    let await_tune = || eventually("the tune", || (likeness_to_tune(&record(folder)) > 0.95).then_some(()));
    await_tune();
    assert_eq!(desktop.messages(), "");

    drop(server);
    eventually("the notice", || desktop.messages().contains("there is no sound").then_some(()));
    desktop.await_frames(3);
    let _server = start_server(folder);
    await_tune();
}
