//! Counts the frames of a finished video by its container's own lengths, which shows whether all of it was written.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

/// The boxes of an MP4 that lead to its table of samples.
const MP4_PARENTS: [&[u8; 4]; 5] = [b"moov", b"trak", b"mdia", b"minf", b"stbl"];
const WEBM_SEGMENT: u64 = 0x1853_8067;
const WEBM_CLUSTER: u64 = 0x1f43_b675;
/// A simple block, and a group of a block with its alpha.
const WEBM_FRAMES: [u64; 2] = [0xa3, 0xa0];

type Source = BufReader<File>;

/// It is an error if any part passes the end of the one that holds it, or of the file.
pub(super) fn count_mp4_frames(path: &Path) -> io::Result<u64> {
    count(path, mp4_part)
}

pub(super) fn count_webm_frames(path: &Path) -> io::Result<u64> {
    count(path, webm_part)
}

/// What the header of a box or an element says.
struct Part {
    end: u64,
    has_children: bool,
    frames: u64,
}

fn count(path: &Path, read_part: fn(&mut Source) -> io::Result<Part>) -> io::Result<u64> {
    let file = File::open(path)?;
    // The end of the file, and of each part that the position is in.
    let mut ends = vec![file.metadata()?.len()];
    let mut source = BufReader::new(file);
    let mut frames = 0;
    while let Some(&end) = ends.last() {
        if source.stream_position()? == end {
            ends.pop();
            continue;
        }
        let part = read_part(&mut source)?;
        if part.end > end || part.end < source.stream_position()? {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        frames += part.frames;
        if part.has_children {
            ends.push(part.end);
        } else {
            source.seek(SeekFrom::Start(part.end))?;
        }
    }
    Ok(frames)
}

fn mp4_part(source: &mut Source) -> io::Result<Part> {
    let start = source.stream_position()?;
    let short_length = big_endian(source, 4)?;
    let kind = (big_endian(source, 4)? as u32).to_be_bytes();
    let length = if short_length == 1 { big_endian(source, 8)? } else { short_length };
    let mut frames = 0;
    if &kind == b"stsz" {
        // The count follows a version and a common size.
        big_endian(source, 8)?;
        frames = big_endian(source, 4)?;
    }
    Ok(Part { end: start.saturating_add(length), has_children: MP4_PARENTS.contains(&&kind), frames })
}

/// A length that ffmpeg never came back to fill in has all its bits set, so it passes the end of the file.
fn webm_part(source: &mut Source) -> io::Result<Part> {
    let (id, _) = variable_integer(source)?;
    let (marked_length, bytes) = variable_integer(source)?;
    let length = marked_length - (1 << (7 * bytes));
    Ok(Part {
        end: source.stream_position()? + length,
        has_children: id == WEBM_SEGMENT || id == WEBM_CLUSTER,
        frames: WEBM_FRAMES.contains(&id).into(),
    })
}

/// An EBML integer, with the bit that marks its length, and that length in bytes.
fn variable_integer(source: &mut Source) -> io::Result<(u64, u32)> {
    let first = big_endian(source, 1)?;
    let more = (first as u8).leading_zeros();
    if more == 8 {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok((first << (8 * more) | big_endian(source, more as usize)?, more + 1))
}

fn big_endian(source: &mut Source, length: usize) -> io::Result<u64> {
    let mut bytes = [0; 8];
    source.read_exact(&mut bytes[8 - length..])?;
    Ok(u64::from_be_bytes(bytes))
}
