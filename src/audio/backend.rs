//! A stream to the system's default device, through cpal.

use std::sync::Arc;

use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, ErrorKind, Stream};

use super::device::{Attempt, Mix};

pub(super) fn open(mix: &Arc<Mix>, attempt: Attempt) -> Result<Stream, String> {
    if attempt == Attempt::Retry {
        silence_alsa_messages();
    }
    start_stream(mix).map_err(|cause| format!("cannot open an audio device: {cause}"))
}

fn start_stream(mix: &Arc<Mix>) -> Result<Stream, cpal::Error> {
    let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
    let config = device.default_output_config()?.config();
    let data_mix = Arc::clone(mix);
    let error_mix = Arc::clone(mix);
    let stream = device.build_output_stream(
        config,
        move |out: &mut [f32], _| data_mix.fill(out, config.channels, config.sample_rate),
        move |error| {
            // The stream keeps playing after these three errors. After any other, WASAPI has ended it or left it on a
            // device that is no longer the default, Core Audio has paused it, and ALSA has ended it or may fail
            // forever.
            if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
                error_mix.mark_failed();
                silence_alsa_messages();
            }
        },
        None,
    )?;
    stream.play()?;
    Ok(stream)
}

/// ALSA prints to standard error at every failure, and a broken stream can fail thousands of times before it is
/// closed. This sends the calling thread's messages to a new buffer instead.
fn silence_alsa_messages() {
    #[cfg(all(feature = "alsa", target_os = "linux"))]
    let _ = alsa::Output::local_error_handler();
}
