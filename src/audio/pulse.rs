//! A stream to PulseAudio, or to PipeWire, which serves the same protocol. It needs no library of the system's.

use std::error::Error;
use std::ffi::CString;
use std::io::{BufReader, Read};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command};

use super::device::Mix;

/// The server converts to its device's rate.
const RATE: u32 = 48_000;
const CHANNELS: u8 = 2;
const FRAME_BYTES: u32 = CHANNELS as u32 * size_of::<f32>() as u32;
/// From the mix to the speaker, in milliseconds. The server raises it if it cannot keep up.
const LATENCY: u32 = 40;
/// The game waits for the first attempt, so a server that hangs must not hold it up for long.
const TIMEOUT: Duration = Duration::from_secs(1);
/// The server refuses a cookie of any other length, even from a user who needs none.
const COOKIE_BYTES: usize = 256;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Plays until it is dropped.
pub(super) struct Stream {
    socket: UnixStream,
    thread: Option<JoinHandle<()>>,
}

/// Where libpulse looks for a local server. The crate's own search is wrong for `PULSE_RUNTIME_PATH`, and for a bare path.
fn socket_path(variable: impl Fn(&str) -> Option<String>) -> Option<PathBuf> {
    let server = variable("PULSE_SERVER").map(|server| PathBuf::from(server.trim_start_matches("unix:")));
    server
        .filter(|path| path.is_absolute())
        .or_else(|| Some(PathBuf::from(variable("PULSE_RUNTIME_PATH")?).join("native")))
        .or_else(|| Some(PathBuf::from(variable("XDG_RUNTIME_DIR")?).join("pulse/native")))
}

/// Where libpulse looks for the cookie, in order. The crate's own search leaves out `XDG_CONFIG_HOME`. Without the
/// cookie, the server admits us only if the kernel has attached our credentials, which depends on timing.
fn cookie_paths(variable: impl Fn(&str) -> Option<String>) -> impl Iterator<Item = PathBuf> {
    let below = |name: &str, rest: &str| Some(PathBuf::from(variable(name)?).join(rest));
    let in_settings = below("XDG_CONFIG_HOME", "pulse/cookie").or_else(|| below("HOME", ".config/pulse/cookie"));
    [variable("PULSE_COOKIE").map(PathBuf::from), in_settings, below("HOME", ".pulse-cookie")].into_iter().flatten()
}

pub(super) fn open(mix: &Arc<Mix>) -> Result<Stream, String> {
    let path = socket_path(|name| std::env::var(name).ok())
        .filter(|path| path.exists())
        .ok_or("no PulseAudio or PipeWire server is running")?;
    let start = || -> Outcome<Stream> {
        let socket = UnixStream::connect(&path)?;
        let mut server = Server::greet(socket.try_clone()?)?;
        let stream = server.create_stream()?;
        // A suspended device asks for nothing, for as long as it likes.
        socket.set_read_timeout(None)?;
        let mix = Arc::clone(mix);
        let thread = thread::Builder::new().name("kineograph sound".to_owned()).spawn(move || {
            let _ = server.play(&mix, stream.channel, stream.requested_bytes);
            mix.mark_failed();
        })?;
        Ok(Stream { socket, thread: Some(thread) })
    };
    start().map_err(|cause| format!("cannot play through the sound server at {}: {cause}", path.display()))
}

impl Drop for Stream {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        // Otherwise its last report could mark the next stream as failed.
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
}

impl Server {
    fn greet(socket: UnixStream) -> Outcome<Self> {
        socket.set_read_timeout(Some(TIMEOUT))?;
        let mut server = Self { socket: BufReader::new(socket), version: protocol::MAX_VERSION };
        let mut paths = cookie_paths(|name| std::env::var(name).ok());
        let mut cookie = paths.find_map(|path| std::fs::read(path).ok()).unwrap_or_default();
        cookie.resize(COOKIE_BYTES, 0);
        let hello =
            protocol::AuthParams { version: server.version, supports_shm: false, supports_memfd: false, cookie };
        let reply: protocol::AuthReply = server.ask(&Command::Auth(hello))?;
        server.version = server.version.min(reply.version);
        server.ask::<protocol::SetClientNameReply>(&Command::SetClientName(properties()))?;
        Ok(server)
    }

    fn ask<T: protocol::CommandReply>(&mut self, command: &Command) -> Outcome<T> {
        protocol::write_command_message(self.socket.get_mut(), 0, command, self.version)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }

    fn create_stream(&mut self) -> Outcome<protocol::CreatePlaybackStreamReply> {
        let format = protocol::SampleFormat::Float32Le;
        self.ask(&Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
            sample_spec: protocol::SampleSpec { format, channels: CHANNELS, sample_rate: RATE },
            channel_map: protocol::ChannelMap::stereo(),
            buffer_attr: BufferAttr { target_length: RATE / 1000 * LATENCY * FRAME_BYTES, ..Default::default() },
            flags: StreamFlags { adjust_latency: true, ..Default::default() },
            props: properties(),
            ..Default::default()
        }))
    }

    /// Answers the server's requests for samples, until the stream or the connection ends.
    fn play(&mut self, mix: &Mix, channel: u32, mut wanted: u32) -> Outcome<()> {
        let mut samples = Vec::new();
        let mut bytes = Vec::new();
        loop {
            while wanted >= FRAME_BYTES {
                let frames = (wanted / FRAME_BYTES).min(RATE / 10);
                wanted -= frames * FRAME_BYTES;
                samples.resize(frames as usize * usize::from(CHANNELS), 0.0);
                mix.fill(&mut samples, CHANNELS.into(), RATE);
                bytes.clear();
                bytes.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
                protocol::write_memblock(self.socket.get_mut(), channel, &bytes, 0)?;
            }
            // A message is read whole, so that one which a newer server has added can be passed over.
            let length = protocol::read_descriptor(&mut self.socket)?.length;
            bytes.clear();
            self.socket.by_ref().take(length.into()).read_to_end(&mut bytes)?;
            match Command::read_tag_prefixed(&mut bytes.as_slice(), self.version) {
                Ok((_, Command::Request(request))) => wanted = wanted.saturating_add(request.length),
                Ok((_, Command::PlaybackStreamKilled(_))) => return Ok(()),
                _ => {}
            }
        }
    }
}

/// The names that a volume mixer shows.
fn properties() -> protocol::Props {
    let program = std::env::current_exe().unwrap_or_default();
    let name = CString::new(program.file_stem().unwrap_or_default().as_encoded_bytes()).unwrap_or_default();
    let mut properties = protocol::Props::new();
    properties.set(protocol::Prop::ApplicationName, &name);
    properties.set(protocol::Prop::MediaName, &name);
    properties.set(protocol::Prop::MediaRole, c"game");
    properties
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cookie_is_where_libpulse_looks() {
        for (name, expected) in
            [("PULSE_COOKIE", "/a"), ("XDG_CONFIG_HOME", "/a/pulse/cookie"), ("HOME", "/a/.config/pulse/cookie")]
        {
            let variables = [(name, "/a"), ("HOME", "/home")];
            let variable = |wanted: &str| Some(variables.iter().find(|(name, _)| *name == wanted)?.1.to_owned());
            assert_eq!(cookie_paths(variable).next(), Some(expected.into()), "{name}");
        }
    }

    #[test]
    fn the_socket_is_where_libpulse_looks() {
        for (name, value, expected) in [
            ("PULSE_SERVER", "unix:/a/socket", "/a/socket"),
            ("PULSE_SERVER", "/a/socket", "/a/socket"),
            ("PULSE_SERVER", "tcp:host", "/run/pulse/native"),
            ("PULSE_RUNTIME_PATH", "/a", "/a/native"),
        ] {
            let variables = [(name, value), ("XDG_RUNTIME_DIR", "/run")];
            let variable = |wanted: &str| Some(variables.iter().find(|(name, _)| *name == wanted)?.1.to_owned());
            assert_eq!(socket_path(variable), Some(expected.into()), "{name}={value}");
        }
    }
}
