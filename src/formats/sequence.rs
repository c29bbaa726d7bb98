//! A file for each frame.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::file::File;
use super::names::{is_gap, natural_order};
use super::still;
use crate::error::{Result, one_line};
use crate::sheet::{Sheet, check_bytes};

pub(super) fn read(mut files: Vec<File<'_>>) -> Result<Sheet> {
    files.sort_by(|left, right| natural_order(&left.name(), &right.name()));
    // Every header is checked before any picture is allocated.
    let mut bytes = 0;
    for (file, size) in files.iter().zip(on_all_cores(&files, still::measure)?) {
        bytes += size.as_u64vec2().element_product() * 4;
        check_bytes(bytes).map_err(|cause| file.error(format!("with this one, {cause}")))?;
    }
    let mut sheet = Sheet::new(on_all_cores(&files, still::read)?)?;
    sheet.warnings.extend(gap_warning(&files));
    Ok(sheet)
}

fn gap_warning(files: &[File<'_>]) -> Option<String> {
    let mut gaps = files.array_windows().filter(|[file, next]| is_gap(&file.name(), &next.name()));
    let [file, next] = gaps.next()?;
    let others = match gaps.count() {
        0 => String::new(),
        count => format!(", and {count} more after it"),
    };
    Some(one_line(format!(
        "{}: there is a gap in the numbering between this and {}{others}",
        file.path.display(),
        next.name()
    )))
}

/// Maps `items` in parallel, keeping their order. The error is that of the first one to fail.
fn on_all_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = claims.map_while(|index| Some((index, work(items.get(index)?))));
        // After a failure no more are begun; all before it have been claimed already.
        let stop_on_failure = |(_, result): &(usize, Result<R>)| {
            if result.is_err() {
                next.fetch_max(items.len(), Ordering::Relaxed);
            }
        };
        results.inspect(stop_on_failure).collect::<Vec<_>>()
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let mut results = std::thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, worker).ok()).collect();
        let mut results = worker();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
