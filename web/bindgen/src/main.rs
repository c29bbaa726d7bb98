//! `bindgen FOLDER MODULE.wasm...` does what `wasm-bindgen --target web --remove-name-section` does.
//! It builds in half the time of that program, and the lock file keeps its version equal to the library's.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().ok_or("usage: bindgen FOLDER MODULE.wasm...")?;
    for module in arguments {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).web(true)?.omit_default_module_path(false).remove_name_section(true);
        bindgen.generate(&folder)?;
    }
    Ok(())
}
