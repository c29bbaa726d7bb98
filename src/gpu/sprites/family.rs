//! Families: several materials in one shader, which picks each sprite's by a number.
//!
//! Where sprites of different materials overlap all over the screen, no order of drawing needs few draw calls. With a
//! family's shader they need one.

use std::fmt::Write;

use super::material::{ALLOW_DERIVATIVES, Material, validate};
use super::rename::renamed;
use super::shaders::detailed_fragment;
use crate::id::MaterialId;

/// Each member binds a uniform, and WebGL2 allows few more than this.
pub(super) const MAX_MEMBERS: usize = 8;

/// The members as one material, unless their source cannot be joined. A sprite's number is 1 for the first member.
pub(super) fn join(members: &[(MaterialId, &Material)]) -> Option<Material> {
    let mut source = ALLOW_DERIVATIVES.to_owned();
    // Not a `switch`, in which Direct3D's compiler FXC refuses a function that may discard.
    let mut cases = String::new();
    for (index, (_, member)) in members.iter().enumerate() {
        let number = index + 1;
        let prefix = format!("kineograph_{number}_");
        source += &renamed(member.own_source(), &prefix, index)?;
        source += "\n";
        let _ = writeln!(
            cases,
            "if number == {number}u {{ {prefix}kineograph_copy_uniform(); color = {prefix}shade(fragment); }}"
        );
    }
    let _ = write!(
        source,
        "fn kineograph_copy_uniform() {{}}
        fn shade(fragment: Fragment) -> vec4f {{
            var color = fragment.color;
            let number = kineograph_material_number();
            {cases}
            return color;
        }}"
    );
    let is_extended = members.iter().any(|(_, member)| member.is_extended);
    // WebGPU would report a fault too late to draw without the family.
    let module = naga::front::wgsl::parse_str(&detailed_fragment(Some(&source), is_extended)).ok()?;
    validate(&module).ok()?;
    Some(Material::family(source, is_extended, members.iter().map(|(id, _)| *id).collect()))
}

/// Whether a material can be in a family. One with a directive of its own cannot.
pub(super) fn can_join(material: &Material) -> bool {
    renamed(material.own_source(), "", 0).is_some()
}
