//! Writes MP4 and WebM by piping raw frames to `ffmpeg`. No shell is involved.
//!
//! Raw video has a constant frame rate. Frames of other lengths go in IVF, the simplest container with timestamps.

mod clock;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use glam::UVec2;
use image::RgbaImage;

pub(super) use self::clock::Clock;
use crate::error::{Cause, ErrorKind};
use crate::formats::write::pixels::flatten;
use crate::geom::Color;

const MISSING: &str = "video needs ffmpeg, which is not on the PATH; install it from https://ffmpeg.org, or write a \
    .webp, .gif or .apng";
/// Without these, players guess the colour space from the size, and colours shift.
const COLOR_OPTIONS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    H264,
    Vp9,
}

pub(super) struct VideoWriter {
    ffmpeg: Child,
    /// What ffmpeg prints. A pipe could fill up while we write frames.
    log: File,
    codec: Codec,
    size: UVec2,
    clock: Clock,
    tick: u64,
    lost_alpha: bool,
}

impl VideoWriter {
    /// `delays` has the length of every frame that will be pushed, in ticks.
    pub fn new(path: Option<&Path>, codec: Codec, size: UVec2, clock: Clock, delays: &[u64]) -> Result<Self, Cause> {
        let path = path.ok_or_else(|| Cause::unsupported("video needs ffmpeg, which writes only to a disk"))?;
        // H.264 keeps colour for each 2x2 pixels, and takes no part of such a square.
        let size = if codec == Codec::H264 { (size + 1) / 2 * 2 } else { size };
        // The prefix keeps ffmpeg from taking any part of the path for an option or a protocol.
        let target = OsString::from_iter(["file:".as_ref(), path.as_os_str()]);
        let log = tempfile::tempfile()?;
        let mut command = Command::new("ffmpeg");
        command.args(options(codec, size, clock, delays).split_whitespace()).arg(target);
        let started = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn();
        let ffmpeg = started.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Cause::unsupported(MISSING).with_source(error),
            _ => Cause::from(error).prefixed("ffmpeg does not start: "),
        })?;
        let mut writer = Self { ffmpeg, log, codec, size, clock, tick: 0, lost_alpha: false };
        if !clock.is_constant {
            let size = (size.y << 16 | size.x).to_le_bytes();
            writer.send(&[b"DKIF\0\0\x20\0RGBA", &size, &1000_u32.to_le_bytes(), &1_u32.to_le_bytes(), &[0; 8]])?;
        }
        Ok(writer)
    }

    pub fn push(&mut self, mut image: RgbaImage, ticks: u64) -> Result<(), Cause> {
        if self.codec == Codec::H264 && image.pixels().any(|pixel| pixel[3] != 255) {
            (image, self.lost_alpha) = (flatten(image, Color::BLACK), true);
        }
        let (width, height) = image.dimensions();
        if self.size != UVec2::new(width, height) {
            image = RgbaImage::from_fn(self.size.x, self.size.y, |x, y| image[(x.min(width - 1), y.min(height - 1))]);
        }
        let start = self.tick;
        self.tick += ticks;
        if self.clock.is_constant {
            return (0..ticks).try_for_each(|_| self.send(&[&image]));
        }
        self.send(&[&(image.len() as u32).to_le_bytes(), &start.to_le_bytes(), &image])
    }

    fn send(&mut self, parts: &[&[u8]]) -> Result<(), Cause> {
        let sent =
            self.ffmpeg.stdin.iter_mut().try_for_each(|input| parts.iter().try_for_each(|it| input.write_all(it)));
        // The pipe breaks when ffmpeg gives up, and its own message says why.
        sent.or_else(|error| self.wait().and(Err(error.into())))
    }

    fn wait(&mut self) -> Result<(), Cause> {
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut log = Vec::new();
        self.log.rewind().and_then(|()| (&self.log).take(1024).read_to_end(&mut log))?;
        let log = String::from_utf8_lossy(&log);
        let said = Vec::from_iter(log.lines().take(3).map(str::trim)).join("; ");
        Err(Cause::new(ErrorKind::Io, format!("ffmpeg failed ({status}): {said}")))
    }

    pub fn finish(mut self, warnings: &mut Vec<String>) -> Result<(), Cause> {
        let lost = "MP4 has no transparency, so the frames are on black; choose a background colour, or write .webm";
        warnings.extend(self.lost_alpha.then(|| lost.to_owned()));
        self.wait()
    }
}

/// After a failure or a cancellation, ffmpeg must let go of its file before that is deleted.
impl Drop for VideoWriter {
    fn drop(&mut self) {
        _ = self.ffmpeg.kill().and_then(|()| self.ffmpeg.wait());
    }
}

/// All of ffmpeg's arguments but the output's name.
fn options(codec: Codec, UVec2 { x, y }: UVec2, clock: Clock, delays: &[u64]) -> String {
    let input = if clock.is_constant {
        format!(
            "-f rawvideo -pixel_format rgba -video_size {x}x{y} -framerate {}/{} -i pipe:0",
            clock.ticks, clock.seconds
        )
    } else {
        // A frame lasts until the next one starts, so the last one's length has to be stated.
        let (last, length) = (delays.len() - 1, delays.last().copied().unwrap_or(1));
        let durations = format!("setts=duration=if(eq(N\\,{last})\\,{length}\\,NEXT_PTS-PTS)");
        let timescale = if codec == Codec::H264 { "-video_track_timescale 1000" } else { "" };
        format!(
            "-f ivf -c:v rawvideo -i pipe:0 -fps_mode passthrough -enc_time_base 1/1000 -bf 0 -bsf:v {durations} {timescale}"
        )
    };
    let output = match codec {
        Codec::H264 => "-c:v h264 -crf 16 -pix_fmt yuv420p -movflags +faststart -f mp4",
        Codec::Vp9 => "-c:v vp9 -crf 20 -b:v 0 -pix_fmt yuva420p -f webm",
    };
    format!("-nostdin -loglevel error {input} {COLOR_OPTIONS} {output}")
}
