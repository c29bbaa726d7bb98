//! Writes MP4 and WebM by piping raw frames to `ffmpeg`. No shell is involved.
//!
//! Raw video has a constant frame rate. Frames of other lengths go in IVF, the simplest container with timestamps.
//!
//! A video counts as written only if ffmpeg logged no error and the file holds every frame, since ffmpeg can exit with
//! 0 on a full disk.

mod clock;
mod container;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use glam::UVec2;
use image::RgbaImage;

pub(super) use self::clock::Clock;
use crate::error::{Cause, ErrorKind};
use crate::geom::Color;
use crate::write::pixels::flatten;

const MISSING: &str = "video needs ffmpeg, which is not on the PATH; install it from https://ffmpeg.org, or write a \
    .webp, .gif or .apng";
/// Without these, players guess the colour space from the size, and colours shift. ffmpeg 9 takes the tags from the
/// frames, which `setparams` marks, and older versions from the options.
const COLOR_OPTIONS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

/// How ffmpeg marks its errors. Other lines are from elsewhere, such as the loader of its libraries.
const ERROR_TAGS: [&str; 3] = ["[error] ", "[fatal] ", "[panic] "];
const MAX_QUOTED_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    H264,
    Vp9,
}

pub(super) struct VideoWriter {
    ffmpeg: Child,
    /// What ffmpeg prints. A pipe could fill up while we write frames.
    log: File,
    path: PathBuf,
    codec: Codec,
    size: UVec2,
    clock: Clock,
    tick: u64,
    sent_frames: u64,
    lost_alpha: bool,
}

impl VideoWriter {
    /// `delays` has the length of every frame that will be pushed, in ticks.
    pub fn new(path: Option<&Path>, codec: Codec, size: UVec2, clock: Clock, delays: &[u64]) -> Result<Self, Cause> {
        let path = path.ok_or_else(|| Cause::unsupported("video needs ffmpeg, which writes only to a disk"))?;
        // H.264 stores colour per 2x2 block, so the width and height must be even.
        let size = if codec == Codec::H264 { (size + 1) / 2 * 2 } else { size };
        // The prefix keeps ffmpeg from taking any part of the path for an option or a protocol.
        let mut target = OsString::from("file:");
        target.push(path);
        let log = tempfile::tempfile()?;
        let mut command = Command::new("ffmpeg");
        command.args(options(codec, size, clock, delays).split_whitespace()).arg(target);
        let started = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn();
        let ffmpeg = started.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Cause::unsupported(MISSING).with_source(error),
            _ => Cause::from(error).prefixed("ffmpeg does not start: "),
        })?;
        let mut writer =
            Self { ffmpeg, log, path: path.to_owned(), codec, size, clock, tick: 0, sent_frames: 0, lost_alpha: false };
        if !clock.is_constant {
            let size = (size.y << 16 | size.x).to_le_bytes();
            writer.send(&[b"DKIF\0\0\x20\0RGBA", &size, &1000_u32.to_le_bytes(), &1_u32.to_le_bytes(), &[0; 8]])?;
        }
        Ok(writer)
    }

    pub fn push(&mut self, mut image: RgbaImage, ticks: u64) -> Result<(), Cause> {
        if self.codec == Codec::H264 && image.pixels().any(|pixel| pixel[3] != 255) {
            image = flatten(image, Color::BLACK);
            self.lost_alpha = true;
        }
        let (width, height) = image.dimensions();
        if self.size != UVec2::new(width, height) {
            image = RgbaImage::from_fn(self.size.x, self.size.y, |x, y| image[(x.min(width - 1), y.min(height - 1))]);
        }
        let start = self.tick;
        self.tick += ticks;
        self.sent_frames += if self.clock.is_constant { ticks } else { 1 };
        if self.clock.is_constant {
            return (0..ticks).try_for_each(|_| self.send(&[&image]));
        }
        self.send(&[&(image.len() as u32).to_le_bytes(), &start.to_le_bytes(), &image])
    }

    fn send(&mut self, parts: &[&[u8]]) -> Result<(), Cause> {
        let Some(input) = &mut self.ffmpeg.stdin else { return Ok(()) };
        if let Err(error) = parts.iter().try_for_each(|part| input.write_all(part)) {
            // The pipe breaks when ffmpeg gives up, and its own message says why.
            self.wait()?;
            return Err(error.into());
        }
        Ok(())
    }

    /// Waits for ffmpeg to end, and returns the start of what it printed besides errors.
    ///
    /// Its status is not enough: on a full disk, ffmpeg 5.1 logs the error and exits with 0.
    fn wait(&mut self) -> Result<String, Cause> {
        let status = self.ffmpeg.wait()?;
        self.log.rewind()?;
        let mut lines = Vec::new();
        let mut has_error = false;
        for line in BufReader::new(&self.log).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            let plain = ERROR_TAGS.iter().fold(line.clone(), |line, tag| line.replace(tag, ""));
            has_error |= plain != line;
            if lines.len() < MAX_QUOTED_LINES {
                lines.push(format!("{:.300}", plain.trim()));
            }
        }
        let said = lines.join("; ");
        if !status.success() {
            return Err(Cause::new(ErrorKind::Io, format!("ffmpeg failed ({status}): {said}")));
        }
        if has_error {
            return Err(Cause::new(ErrorKind::Io, format!("ffmpeg failed: {said}")));
        }
        Ok(said)
    }

    pub fn finish(mut self, warnings: &mut Vec<String>) -> Result<(), Cause> {
        let said = self.wait()?;
        let count_frames = match self.codec {
            Codec::H264 => container::count_mp4_frames,
            Codec::Vp9 => container::count_webm_frames,
        };
        let fault = match count_frames(&self.path) {
            Ok(count) if count >= self.sent_frames => None,
            Ok(count) => Some(format!("ffmpeg wrote {count} of the {} frames", self.sent_frames)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Some("ffmpeg wrote no file".to_owned()),
            Err(_) => Some("ffmpeg left the video cut short, as it does on a full disk".to_owned()),
        };
        let said = (!said.is_empty()).then(|| format!("ffmpeg said: {said}"));
        if let Some(fault) = fault {
            let said = said.map(|said| format!("; {said}")).unwrap_or_default();
            return Err(Cause::new(ErrorKind::Io, fault + &said));
        }
        warnings.extend(said);
        if self.lost_alpha {
            let remedy = "choose a background colour, or write .webm";
            warnings.push(format!("MP4 has no transparency, so the frames are on black; {remedy}"));
        }
        Ok(())
    }
}

/// After a failure or a cancellation, ffmpeg must let go of its file before that is deleted.
impl Drop for VideoWriter {
    fn drop(&mut self) {
        if self.ffmpeg.kill().is_ok() {
            let _ = self.ffmpeg.wait();
        }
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
        let last = delays.len() - 1;
        let length = delays.last().copied().unwrap_or(1);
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
    format!("-nostdin -loglevel level+error {input} {COLOR_OPTIONS} {output}")
}
