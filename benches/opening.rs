//! Opening numbered PNG files, beside a plain loop over `image::open`: `cargo bench --bench opening`.
//!
//! Each measurement runs in a new process, so that it has its own peak memory and reuses no allocation.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use kineograph::image::{self, RgbaImage, imageops};

const SIDE: u32 = 512;
const ROUNDS: usize = 7;
const CASES: [(&str, usize); 3] = [("image::open", 1000), ("kineograph::open", 1000), ("kineograph::open", 100)];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    if let [_, reader, folder] = &std::env::args().collect::<Vec<_>>()[..]
        && CASES.iter().any(|(known, _)| known == reader)
    {
        return read(reader, Path::new(folder));
    }
    let root = tempfile::tempdir()?;
    write_frames(root.path())?;
    let mut samples = [const { Vec::new() }; CASES.len()];
    for _ in 0..ROUNDS {
        for ((reader, frames), samples) in CASES.iter().zip(&mut samples) {
            let output = Command::new(std::env::current_exe()?)
                .arg(reader)
                .arg(root.path().join(frames.to_string()))
                .output()?;
            let report = String::from_utf8(output.stdout)?;
            let (seconds, peak) =
                report.trim().split_once(' ').ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
            samples.push((seconds.parse::<f64>()?, peak.parse::<f64>()?));
        }
    }
    let medians = samples.map(|mut samples| *samples.select_nth_unstable_by(ROUNDS / 2, |a, b| a.0.total_cmp(&b.0)).1);
    println!("{} cores, medians of {ROUNDS}", std::thread::available_parallelism()?);
    for ((reader, frames), (seconds, peak)) in CASES.into_iter().zip(medians) {
        let share = peak / (f64::from(SIDE * SIDE * 4) * frames as f64);
        println!("{reader:<17}{frames:5} frames {:7.0} ms  peak memory {share:.2}x the frames", seconds * 1000.0);
    }
    let [plain, many, few] = medians.map(|(seconds, _)| seconds);
    println!("{:.2}x as fast as the plain loop; ten times the frames take {:.1}x as long", plain / many, many / few);
    Ok(())
}

/// Writes enlarged frames of the fox, in one folder for each frame count of `CASES`.
fn write_frames(root: &Path) -> Result<()> {
    let fox = kineograph::open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/fox"))?;
    let mut files = Vec::new();
    for frame in fox.frames() {
        let mut file = std::io::Cursor::new(Vec::new());
        let encoder = image::codecs::png::PngEncoder::new_with_quality(
            &mut file,
            image::codecs::png::CompressionType::Default,
            Default::default(),
        );
        imageops::resize(&frame.image, SIDE, SIDE, imageops::CatmullRom).write_with_encoder(encoder)?;
        files.push(file.into_inner());
    }
    for (_, frames) in CASES {
        let folder = root.join(frames.to_string());
        std::fs::create_dir_all(&folder)?;
        for index in 0..frames {
            std::fs::write(folder.join(format!("{index}.png")), &files[index % files.len()])?;
        }
    }
    Ok(())
}

/// Prints the time in seconds and the peak memory in bytes. The peak is NaN where there is no `/proc/self/status`.
fn read(reader: &str, folder: &Path) -> Result<()> {
    let began = Instant::now();
    let frames: Box<dyn std::any::Any> = if reader == "image::open" {
        let images = folder.read_dir()?.map(|entry| Ok(image::open(entry?.path())?.into_rgba8()));
        Box::new(images.collect::<Result<Vec<RgbaImage>>>()?)
    } else {
        Box::new(kineograph::open(folder)?)
    };
    let seconds = began.elapsed().as_secs_f64();
    black_box(&frames);
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
    println!("{seconds} {}", kibibytes.unwrap_or(f64::NAN) * 1024.0);
    Ok(())
}
