//! Custom fragment shaders, checked without a device so that an error can name its line.

use naga::common::wgsl::TypeContext;

use super::shaders::{NO_UNIFORM_COPY, OUTLINE, detailed_fragment};
use crate::error::{Error, ErrorKind, Result, require};
use crate::id::{FrameId, MaterialId};

/// The largest uniform binding that every device allows.
const MAX_UNIFORM_BYTES: u32 = 16 << 10;

pub(crate) const TEXTURE_SLOTS: usize = 4;

/// What is in each of a material's slots.
pub(crate) type Textures = [Option<FrameId>; TEXTURE_SLOTS];

/// Browsers refuse a derivative in a branch by default, and naga does not.
pub(super) const ALLOW_DERIVATIVES: &str = "diagnostic(off, derivative_uniformity);";

#[derive(Clone, Debug)]
pub(crate) struct Material {
    pub name: String,
    /// The WGSL that is compiled, from `portable_source`.
    pub source: String,
    /// Whether it uses anything that only the extended shader supplies.
    pub is_extended: bool,
    /// Whether it may read its textures.
    pub reads_textures: bool,
    pub textures: Textures,
    /// The size of the uniform that it declares.
    uniform_size: usize,
    /// The number of bytes that `set_uniforms` was last given, which may have been for an earlier source.
    given_size: Option<usize>,
    /// The uniform's bytes, padded to a size that every back end can bind.
    pub uniforms: Vec<u8>,
    /// Increases with each change of `uniforms`.
    pub revision: u64,
    /// The materials that it joins, if it is a family.
    pub members: Vec<MaterialId>,
}

impl Material {
    pub fn compile(name: &str, source: &str) -> Result<Self> {
        Self::compile_as(name, source, false).or_else(|_| Self::compile_as(name, source, true))
    }

    fn compile_as(name: &str, source: &str, is_extended: bool) -> Result<Self> {
        let source = source.trim_start_matches('\u{feff}');
        let whole = detailed_fragment(Some(&[source, NO_UNIFORM_COPY].concat()), is_extended);
        let line_of = |span: naga::Span| {
            let start = span.to_range()?.start;
            Some(source.get(..start)?.matches('\n').count() as u32 + 1)
        };
        let error_at = |line: Option<u32>, message: String| {
            let message = match line {
                Some(_) => message,
                None => format!("{message}; a material is whole WGSL with `fn shade(fragment: Fragment) -> vec4f`"),
            };
            // What goes wrong after the source, such as a missing brace, is reported on its last line.
            let line = line.unwrap_or(source.lines().count().max(1) as u32);
            Error::new(ErrorKind::Shader, message).with_path(name).with_line(line)
        };

        let module = naga::front::wgsl::parse_str(&whole).map_err(|error| {
            error_at(error.labels().find_map(|(span, _)| line_of(span)), error.message().to_owned())
        })?;
        validate(&module).map_err(|error| {
            let causes = std::iter::successors(Some(&*error as &dyn std::error::Error), |error| error.source());
            let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            let message = without_handles(&message);
            // Spans run from the whole function to the expression at fault.
            error_at(error.spans().filter_map(|(span, _)| line_of(*span)).last(), message)
        })?;

        let mut uniform_size = 0;
        for (handle, variable) in module.global_variables.iter() {
            let line = line_of(module.global_variables.get_span(handle));
            if line.is_none() {
                // The variable is not in the material's own source.
                continue;
            }
            let Some(binding) = &variable.binding else { continue };
            if (binding.group, binding.binding, variable.space) != (2, 0, naga::AddressSpace::Uniform) {
                return Err(error_at(line, "a material may bind only `@group(2) @binding(0) var<uniform>`; it reads textures with `texture_color`".to_owned()));
            }
            uniform_size = module.types[variable.ty].inner.size(module.to_ctx());
            if uniform_size > MAX_UNIFORM_BYTES {
                return Err(error_at(
                    line,
                    format!("the uniform takes {uniform_size} bytes; the limit is {MAX_UNIFORM_BYTES}"),
                ));
            }
        }
        let uniform_size = uniform_size as usize;
        let uniforms = vec![0; uniform_size.max(1).next_multiple_of(16)];
        Ok(Self {
            name: name.to_owned(),
            source: portable_source(source, &module),
            is_extended,
            reads_textures: is_extended && source.contains("texture_"),
            textures: Default::default(),
            uniform_size,
            given_size: None,
            uniforms,
            revision: 1,
            members: Vec::new(),
        })
    }

    /// A family has no uniform or textures of its own.
    pub(super) fn family(source: String, is_extended: bool, members: Vec<MaterialId>) -> Self {
        Self {
            name: "a family of materials".to_owned(),
            source,
            is_extended,
            reads_textures: false,
            textures: Default::default(),
            uniform_size: 0,
            given_size: None,
            uniforms: Vec::new(),
            revision: 1,
            members,
        }
    }

    /// It is not parsed here, so a page that has no materials needs no parser for it.
    pub(super) fn outline() -> Self {
        let plain = Self::family([OUTLINE, NO_UNIFORM_COPY].concat(), true, Vec::new());
        Self { name: "an outline".to_owned(), uniforms: vec![0; 16], ..plain }
    }

    /// Takes another source, and keeps the rest. Nothing changes if it does not compile.
    pub fn recompile(&mut self, source: &str) -> Result<()> {
        let mut new = Self::compile(&self.name, source)?;
        new.textures = self.textures;
        new.given_size = self.given_size;
        new.write_uniforms(&self.uniforms);
        *self = new;
        Ok(())
    }

    pub(super) fn is_family(&self) -> bool {
        !self.members.is_empty()
    }

    /// Its source, without the directive that was added to it.
    pub(super) fn own_source(&self) -> &str {
        self.source.strip_prefix(ALLOW_DERIVATIVES).unwrap_or(&self.source)
    }

    pub fn set_uniforms(&mut self, bytes: &[u8]) -> Result<()> {
        let Self { name, uniform_size, given_size, .. } = self;
        require!(
            bytes.len().next_multiple_of(16) == uniform_size.next_multiple_of(16) || *given_size == Some(bytes.len()),
            "{name}: its uniform takes {uniform_size} bytes, but {} were given",
            bytes.len()
        );
        self.given_size = Some(bytes.len());
        self.write_uniforms(bytes);
        Ok(())
    }

    /// Writes as many of the bytes as there is room for.
    fn write_uniforms(&mut self, bytes: &[u8]) {
        let length = bytes.len().min(self.uniforms.len());
        if self.uniforms[..length] != bytes[..length] {
            self.uniforms[..length].copy_from_slice(&bytes[..length]);
            self.revision += 1;
        }
    }
}

pub(super) fn validate(module: &naga::Module) -> Result<(), Box<naga::WithSpan<naga::valid::ValidationError>>> {
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(module).map(drop).map_err(Box::new)
}

/// Adapts a material's source, which `module` was parsed from, so that what runs on a desktop runs in a browser too.
fn portable_source(source: &str, module: &naga::Module) -> String {
    let directive = if module.diagnostic_filter_leaf.is_none() { ALLOW_DERIVATIVES } else { "" };
    let padded = pad_uniform(source, module).unwrap_or_else(|| [source, NO_UNIFORM_COPY].concat());
    [directive, &padded].concat()
}

/// WebGL2 refuses a uniform whose size is not a multiple of 16 bytes. This binds a padded uniform instead,
/// and copies its value to a private variable with the original's name.
fn pad_uniform(source: &str, module: &naga::Module) -> Option<String> {
    let is_own = |variable: &naga::GlobalVariable| variable.binding.is_some_and(|binding| binding.group == 2);
    let (handle, uniform) = module.global_variables.iter().find(|(_, variable)| is_own(variable))?;
    let size = module.types[uniform.ty].inner.size(module.to_ctx());
    if size.is_multiple_of(16) {
        return None;
    }
    let name = uniform.name.as_ref()?;
    let kind = module.to_ctx().type_to_string(uniform.ty);
    // The span leaves out the attributes, so they pass to the new variable.
    let declaration = module.global_variables.get_span(handle).to_range()?;
    Some(format!(
        "{}var<uniform> kineograph_padded: kineograph_Padded;{}
        struct kineograph_Padded {{ @size({}) value: {kind} }}
        var<private> {name}: {kind};
        fn kineograph_copy_uniform() {{ {name} = kineograph_padded.value; }}",
        source.get(..declaration.start)?,
        source.get(declaration.end..)?,
        size.next_multiple_of(16),
    ))
}

/// naga's messages name parts of a module by index, as `[0]` or `Some([2])`, which means nothing to the shader's author.
fn without_handles(message: &str) -> String {
    let is_handle = |word: &str| {
        let index = word.trim_start_matches("Some(").strip_prefix('[');
        index.is_some_and(|index| index.trim_end_matches([']', ')']).parse::<u32>().is_ok())
    };
    let words: Vec<&str> = message.split(' ').filter(|word| !is_handle(word)).collect();
    words.join(" ")
}
