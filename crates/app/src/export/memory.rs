//! Checks the memory that the program takes itself, which the library cannot count.

use kineograph::{Error, ErrorKind, Result};

/// Fails if `bytes` is over `limit`, or if the system would not allocate that much.
pub fn check(bytes: u64, limit: u64) -> Result<()> {
    let needed = bytes.div_ceil(1 << 20);
    if bytes > limit {
        let limit = limit >> 20;
        return Err(Error::new(
            ErrorKind::LimitExceeded,
            format!("its frames would take {needed} MiB, over the limit of {limit} MiB; --max-memory raises it"),
        ));
    }
    let mut probe = Vec::<u8>::new();
    let outcome = probe.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    // The compiler may otherwise remove an allocation that is never used.
    std::hint::black_box(&probe);
    outcome.map_err(|_| {
        Error::new(
            ErrorKind::LimitExceeded,
            format!("its frames would take {needed} MiB, over the system's limit for this process"),
        )
    })
}
