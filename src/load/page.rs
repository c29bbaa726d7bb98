//! Fetches and reads a loader's sheets in a page, a little in each frame.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use web_time::Instant;

use super::Load;
use super::reading::Reading;
use crate::atlas::Arrival;
use crate::error::{Result, require};

/// No step is begun after this much of a frame has been spent.
const TIME_PER_FRAME: Duration = Duration::from_millis(4);

pub(super) struct Reader {
    downloads: Vec<Pin<Box<dyn Future<Output = Result<()>>>>>,
    download_count: usize,
    reading: Reading,
}

impl Reader {
    pub fn start(loads: Vec<Load>) -> Result<Self> {
        let paths = loads.iter().flat_map(|load| &load.preload);
        let downloads: Vec<_> = paths.map(|path| Box::pin(crate::web::fetch(path)) as Pin<Box<_>>).collect();
        Ok(Self { download_count: downloads.len(), downloads, reading: Reading::new(loads) })
    }

    /// Downloads, if there are any, make up the first half of the progress.
    pub fn progress(&self) -> f32 {
        if self.download_count == 0 {
            return self.reading.progress();
        }
        let fetched = 1.0 - self.downloads.len() as f32 / self.download_count as f32;
        f32::midpoint(fetched, self.reading.progress())
    }

    /// Works for a short time, and returns the result if it is ready.
    pub fn poll(&mut self) -> Result<Option<Arrival>> {
        let began = Instant::now();
        let mut index = 0;
        while index < self.downloads.len() && began.elapsed() < TIME_PER_FRAME {
            // No waker is needed, since each frame polls them.
            match self.downloads[index].as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(outcome) => {
                    outcome?;
                    drop(self.downloads.swap_remove(index));
                }
                Poll::Pending => index += 1,
            }
        }
        while self.downloads.is_empty() && began.elapsed() < TIME_PER_FRAME {
            if let Some(arrival) = self.reading.step()? {
                return Ok(Some(arrival));
            }
        }
        Ok(None)
    }

    pub fn wait(&mut self) -> Result<Arrival> {
        require!(self.downloads.is_empty(), "a page cannot wait for a download; call `Loader::update` in each frame");
        loop {
            if let Some(arrival) = self.reading.step()? {
                return Ok(arrival);
            }
        }
    }
}
