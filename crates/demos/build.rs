//! Tells the scenes where `assets/` is.
//!
//! They look beside the manifest, so that they can be copied into another project unchanged. Here `assets` is a link,
//! which packaging follows. Git on Windows writes a link as a plain file, so the repository's folder stands in.

fn main() {
    if !std::path::Path::new("assets").is_dir() {
        println!("cargo::rustc-env=CARGO_MANIFEST_DIR={}/../..", env!("CARGO_MANIFEST_DIR"));
    }
    println!("cargo::rerun-if-changed=build.rs");
}
