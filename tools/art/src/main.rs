//! Rewrites the pictures and sounds in the assets directory.

use kineograph_art::{assets_dir, catalogue, sound};
use std::{error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    for asset in catalogue() {
        write(&asset.path, &asset.draw().encode()?)?;
    }
    for sound in sound::CATALOGUE {
        write(sound.path, &(sound.synthesise)().encode())?;
    }
    Ok(())
}

fn write(name: &str, bytes: &[u8]) -> Result<(), String> {
    let root = assets_dir();
    let path = root.join(name);
    fs::create_dir_all(path.parent().unwrap_or(&root))
        .and_then(|()| fs::write(&path, bytes))
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    println!("{:>7} bytes  {name}", bytes.len());
    Ok(())
}
