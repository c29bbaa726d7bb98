//! Runs ffmpeg on one file.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use glam::UVec2;
use image::RgbaImage;

use crate::error::Cause;

const MISSING: &str =
    "it is a video, which needs ffmpeg, and that is not on the PATH; install it from https://ffmpeg.org";
/// Without these, the conversion from YUV is off by a few levels.
const ACCURATE: &str = "flags=accurate_rnd+full_chroma_int+bicubic";
/// As for EXR, light above white is clipped. HDR's white is 203 nits, by ITU-R BT.2408.
const HDR_TO_SRGB: &str = "zscale=t=iec61966-2-1:p=bt709:npl=203,format=gbrp|gbrap,";
const MAX_QUOTED_BYTES: u64 = 300;

pub(super) struct Input {
    pub path: PathBuf,
    pub container: &'static str,
    pub decoder: Option<&'static str>,
    pub is_hdr: bool,
}

/// An ffmpeg whose output is being read. Dropping it ends the process.
pub(super) struct Running {
    process: Child,
    pub output: BufReader<ChildStdout>,
    /// What it prints. A pipe could fill up while we read frames.
    log: File,
}

impl Running {
    /// `before` are the options for reading, and `after` those for the output.
    pub fn start(input: &Input, before: &str, after: &str) -> Result<Self, Cause> {
        // The prefix keeps ffmpeg from taking any part of the path for an option or a protocol. The container is stated
        // because ffmpeg would otherwise follow a playlist to other files.
        let mut path = OsString::from("file:");
        path.push(&input.path);
        let decoder = input.decoder.map(|name| format!("-c:v {name}")).unwrap_or_default();
        let before =
            format!("-nostdin -loglevel error -protocol_whitelist file -f {} {decoder} {before} -i", input.container);
        let log = tempfile::tempfile()?;
        let mut command = Command::new("ffmpeg");
        command
            .args(before.split_whitespace())
            .arg(path)
            .args(["-map", "0:V:0"])
            .args(after.split_whitespace())
            .arg("pipe:1");
        let started = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log.try_clone()?).spawn();
        let mut process = started.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Cause::unsupported(MISSING).with_source(error),
            _ => Cause::from(error).prefixed("ffmpeg does not start: "),
        })?;
        let output = BufReader::new(process.stdout.take().expect("its output is a pipe"));
        Ok(Self { process, output, log })
    }

    /// The start of what it has printed, once its output has ended.
    pub fn complaint(&mut self) -> Option<String> {
        self.process.wait().ok()?;
        self.log.rewind().ok()?;
        let mut bytes = Vec::new();
        (&self.log).take(MAX_QUOTED_BYTES).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).lines().collect::<Vec<_>>().join("; ")).filter(|said| !said.is_empty())
    }

    /// The cause of an output that ended too soon.
    pub fn failure(&mut self) -> Cause {
        match self.complaint() {
            Some(said) if said.contains("matches no streams") => Cause::unsupported("it has no pictures"),
            Some(said) => Cause::corrupt(format!("ffmpeg cannot read it: {said}")),
            None => Cause::corrupt("ffmpeg finds fewer frames than it lists"),
        }
    }

    pub fn read_frame(&mut self, size: UVec2) -> Result<RgbaImage, Cause> {
        let mut image = RgbaImage::new(size.x, size.y);
        self.output.read_exact(&mut image).map_err(|_| self.failure())?;
        Ok(image)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.process.kill().is_ok() {
            let _ = self.process.wait();
        }
    }
}

/// The size of the first frame as it is shown: upright, and with square pixels.
pub(super) fn measure(input: &Input) -> Result<UVec2, Cause> {
    let after = "-frames:v 1 -vf scale=iw*sar:ih -pix_fmt rgba -c:v pam -f image2pipe";
    let mut running = Running::start(input, "", after)?;
    let header: Vec<String> = (&mut running.output).lines().take(3).map_while(Result::ok).collect();
    let side = |name: &str| header.iter().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
    side("WIDTH").zip(side("HEIGHT")).map(UVec2::from).ok_or_else(|| running.failure())
}

/// Whether the first frame has the transfer function PQ or HLG, as a phone's videos do.
pub(super) fn is_hdr(input: &Input) -> Result<bool, Cause> {
    let mut running = Running::start(input, "-loglevel info", "-frames:v 1 -vf showinfo -f null")?;
    running.process.wait()?;
    running.log.rewind()?;
    let mut lines = BufReader::new(&running.log).split(b'\n').map_while(Result::ok);
    Ok(lines.any(|line| {
        let line = String::from_utf8_lossy(&line);
        line.starts_with("[Parsed_showinfo")
            && ["trc:smpte2084", "trc:arib-std-b67"].iter().any(|hdr| line.contains(hdr))
    }))
}

/// Starts to decode every frame after this many seconds.
pub(super) fn decode(input: &Input, after: Option<f64>, UVec2 { x, y }: UVec2) -> Result<Running, Cause> {
    let seek = after.map(|seconds| format!("-ss {seconds:.6}")).unwrap_or_default();
    let colors = if input.is_hdr { HDR_TO_SRGB } else { "" };
    Running::start(
        input,
        &seek,
        &format!("-fps_mode passthrough -vf {colors}scale={x}:{y}:{ACCURATE} -pix_fmt rgba -f rawvideo"),
    )
}
