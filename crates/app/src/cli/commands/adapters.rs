//! The command `adapters`.

use kineograph::{Gpu, Result};

use kineograph_demos::cli::console;

pub fn run() -> Result<()> {
    for adapter in Gpu::adapters()? {
        let driver = format!("{} {}", adapter.driver, adapter.driver_info);
        let kind = format!("{:?}", adapter.device_type);
        console::result(format_args!(
            "{:<7} {kind:<13} {}, driver {}",
            adapter.backend.to_str(),
            adapter.name,
            driver.trim()
        ))?;
    }
    Ok(())
}
