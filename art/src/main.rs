//! Rewrites the pictures in the assets directory.

use std::{error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = kineograph_art::assets_dir();
    for asset in kineograph_art::catalogue() {
        let path = root.join(&asset.path);
        let png = asset.draw().encode()?;
        fs::create_dir_all(path.parent().unwrap_or(&root))
            .and_then(|()| fs::write(&path, &png))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        println!("{:>7} bytes  {}", png.len(), asset.path);
    }
    Ok(())
}
