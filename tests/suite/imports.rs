//! Finds out which source files use which, by parsing them and following each name to the file that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

/// A module's path from the crate's root, which is the empty path.
pub type ModulePath = Vec<String>;

/// What one file uses, leaving out its tests.
#[derive(Debug, Default)]
pub struct Uses {
    pub modules: BTreeSet<ModulePath>,
    /// The first segments of all other paths, which include the names of other crates.
    pub externals: BTreeSet<String>,
}

/// Every file of the crate whose root is `root_file`, and what it uses. A re-export is not a use.
pub fn graph(root_file: &Path) -> BTreeMap<ModulePath, Uses> {
    let mut files = BTreeMap::new();
    load(root_file, root_file.parent().unwrap(), Vec::new(), &mut files);
    let uses = |(module, file): (&ModulePath, &SourceFile)| {
        let mut uses = Uses::default();
        for path in &file.paths {
            match resolve(&files, module, path) {
                Some(defining) if defining == *module => {}
                Some(defining) => drop(uses.modules.insert(defining)),
                None => drop(uses.externals.insert(path[0].clone())),
            }
        }
        (module.clone(), uses)
    };
    files.iter().map(uses).collect()
}

/// Each group of files that use each other, directly or through others.
pub fn cycles(graph: &BTreeMap<ModulePath, Uses>) -> BTreeSet<Vec<String>> {
    let reachable = |start: &ModulePath| {
        let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(&graph[start].modules));
        while let Some(module) = pending.pop() {
            if seen.insert(module.clone()) {
                pending.extend(&graph[module].modules);
            }
        }
        (start.clone(), seen)
    };
    let reach: BTreeMap<ModulePath, BTreeSet<ModulePath>> = graph.keys().map(reachable).collect();
    let group = |module: &ModulePath| {
        let mutual = reach[module].iter().filter(|other| reach[*other].contains(module));
        mutual.map(|other| other.join("::")).collect::<Vec<_>>()
    };
    graph.keys().map(group).filter(|group| !group.is_empty()).collect()
}

#[derive(Default)]
struct SourceFile {
    /// The path behind each name that a `use` brings in.
    imports: BTreeMap<String, Vec<String>>,
    /// Every path in a private `use` or in the code.
    paths: Vec<Vec<String>>,
}

fn load(file: &Path, folder: &Path, module: ModulePath, files: &mut BTreeMap<ModulePath, SourceFile>) {
    let mut source = SourceFile::default();
    for item in &syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap().items {
        match item {
            Item::Mod(child) if child.ident == "tests" => {}
            // A second build, for another version of wgpu, of files that are loaded under their own names.
            Item::Mod(child) if child.attrs.iter().any(|attribute| attribute.path().is_ident("path")) => {}
            Item::Mod(child) if child.content.is_none() => {
                let name = child.ident.to_string();
                let folder: PathBuf = folder.join(&name);
                let file =
                    if folder.join("mod.rs").exists() { folder.join("mod.rs") } else { folder.with_extension("rs") };
                load(&file, &folder, [&module[..], &[name]].concat(), files);
            }
            _ => source.visit_item(item),
        }
    }
    files.insert(module, source);
}

/// The module that defines what `path` names in the module `from`, unless that is outside the crate.
fn resolve(files: &BTreeMap<ModulePath, SourceFile>, from: &ModulePath, path: &[String]) -> Option<ModulePath> {
    let mut module = from.clone();
    for (index, segment) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(segment)].concat();
        match segment.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if files.contains_key(&child) => module = child,
            _ => {
                return match files[&module].imports.get(segment).filter(|target| target[0] != *segment) {
                    Some(target) => resolve(files, &module, &[target, &path[index + 1..]].concat()),
                    None => (index > 0).then_some(module),
                };
            }
        }
    }
    Some(module)
}

impl SourceFile {
    fn add_use(&mut self, tree: &UseTree, prefix: &[String], is_reexport: bool) {
        let extended = |ident: &syn::Ident| [prefix, &[ident.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(step) => return self.add_use(&step.tree, &extended(&step.ident), is_reexport),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(tree, prefix, is_reexport));
            }
            UseTree::Glob(_) => return self.paths.push(prefix.to_vec()),
            UseTree::Name(leaf) if leaf.ident == "self" => (prefix[prefix.len() - 1].clone(), prefix.to_vec()),
            UseTree::Name(leaf) => (leaf.ident.to_string(), extended(&leaf.ident)),
            UseTree::Rename(leaf) => (leaf.rename.to_string(), extended(&leaf.ident)),
        };
        self.paths.extend((!is_reexport).then(|| path.clone()));
        self.imports.insert(name, path);
    }
}

impl Visit<'_> for SourceFile {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&item.tree, &[], !matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        // A lone lower-case name is a variable, even if a module has the same name.
        if segments.len() > 1 || segments[0].starts_with(char::is_uppercase) {
            self.paths.push(segments);
        }
        visit::visit_path(self, path);
    }

    /// `pub(super)` names a module without using it.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    /// The arguments of most macros are expressions.
    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        let arguments =
            call.parse_body_with(syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}

#[test]
fn names_are_followed_through_the_root_and_through_reexports() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("high")).unwrap();
    for (name, text) in [
        ("lib.rs", "mod high; mod low; mod lone; pub use high::Top;"),
        ("high/mod.rs", "mod inner; pub use inner::Top;"),
        ("high/inner.rs", "use crate::low::{self}; pub struct Top(low::Bottom, wgpu::Device);"),
        ("low.rs", "pub struct Bottom; fn f() { assert!(crate::Top::is_fine()); }"),
        ("lone.rs", "use crate::Top; mod tests { use crate::low::Bottom; }"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let graph = graph(&folder.path().join("lib.rs"));
    let path = |text: &str| text.split("::").map(str::to_owned).collect::<ModulePath>();
    assert_eq!(graph[&path("lone")].modules, [path("high::inner")].into());
    assert!(graph[&path("high")].modules.is_empty() && graph[&path("high::inner")].externals.contains("wgpu"));
    assert_eq!(cycles(&graph), [vec!["high::inner".to_owned(), "low".to_owned()]].into());
}
