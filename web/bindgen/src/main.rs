//! `bindgen FOLDER MODULE.wasm...` does what `wasm-bindgen --target web` does. It builds in half the time of that
//! program, and the lock file keeps its version equal to the library's.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().ok_or("usage: bindgen FOLDER MODULE.wasm...")?;
    for module in arguments {
        Bindgen::new().input_path(module).web(true)?.omit_default_module_path(false).generate(&folder)?;
    }
    Ok(())
}
