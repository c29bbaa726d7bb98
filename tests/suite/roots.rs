//! A file reaches only what is in its root folder.

use std::os::unix::fs::symlink;
use std::process::Command;

use kineograph::{Font, Import, open};

use crate::atlases::page;
use crate::files::{Tree, pictures};
use crate::program::{assert_fails, kineograph, succeed, text};
use crate::support::assert_refused;
use crate::{dragonbones_file, godot};

/// A file for each reader that follows names. Its only picture is at `PICTURE`.
fn files() -> Vec<(&'static str, String)> {
    let frame = r#""frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}"#;
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="2" tileheight="2">
        <imagelayer name="a"><image source="PICTURE"/></imagelayer></map>"#;
    let level = r#"{"jsonVersion": "1.5.3", "defs": {},
        "levels": [{"identifier": "A", "pxWid": 2, "pxHei": 2, "bgRelPath": "PICTURE", "layerInstances": []}]}"#;
    let plist = crate::engines::plist("frame={{0,0},{1,1}}").replace("page.png", "PICTURE");
    let mut textures = dragonbones_file::atlas();
    textures["imagePath"] = "PICTURE".into();
    let mut skeleton = dragonbones_file::skeleton();
    skeleton["textureAtlas"] = vec![textures].into();
    vec![
        ("a.json", format!(r#"{{{frame}, "meta": {{"image": "PICTURE"}}}}"#)),
        ("a.atlas", "PICTURE\nsize: 2, 2\na\n  bounds: 0, 0, 1, 1\n".to_owned()),
        (
            "a.xml",
            r#"<TextureAtlas imagePath="PICTURE"><SubTexture name="a" x="0" y="0" width="1" height="1"/></TextureAtlas>"#
                .to_owned(),
        ),
        ("a.plist", plist),
        ("a.tscn", godot::GODOT_3.replace("res://page.png", "PICTURE")),
        ("a_ske.json", skeleton.to_string()),
        ("a.tmx", map.to_owned()),
        ("a.ldtk", level.to_owned()),
    ]
}

/// A user's home, with a private picture, and a pack that they have downloaded.
fn home() -> Tree {
    let home = Tree::new();
    home.write("Pictures/secret.png", page());
    home.write("Downloads/other pack/secret.png", page());
    home.write("Downloads/pack/art/tiles.png", page());
    home
}

fn run(home: &Tree, arguments: &str) -> Command {
    let mut command = kineograph(arguments);
    command.current_dir(home).env("HOME", home.as_ref()).env_remove("XDG_CONFIG_HOME");
    command
}

#[test]
fn every_reader_reaches_up_within_its_project_and_no_further() {
    let home = home();
    let absolute = home.path("Pictures/secret.png").display().to_string();
    home.write("Downloads/pack/maps/readme.txt", "");
    symlink(&absolute, home.path("Downloads/pack/art/link.png")).unwrap();
    symlink(home.path("Pictures"), home.path("Downloads/pack/linked")).unwrap();
    for (name, template) in files() {
        let path = format!("Downloads/pack/maps/{name}");
        home.write(&path, template.replace("PICTURE", "../art/tiles.png"));
        succeed(&mut run(&home, &format!("info {path}")));
        let outside = ["../../../Pictures/secret.png", &absolute, "../art/link.png", "../linked/secret.png"];
        for picture in outside {
            home.write(&path, template.replace("PICTURE", picture));
            assert_fails(&mut run(&home, &format!("export {path} -o out.png")), 1, &[name, picture, "--root"]);
            succeed(&mut run(&home, &format!("info {path} --root Pictures")));
        }
        home.write(&path, template.replace("PICTURE", "../../other pack/secret.png"));
        assert_fails(&mut run(&home, &format!("info {path}")), 1, &["secret.png", "--root"]);
        home.write(&path, template.replace("PICTURE", "//host/share/secret.png"));
        assert_fails(&mut run(&home, &format!("info {path}")), 1, &["//host/share/secret.png"]);
    }
    assert!(!home.path("out.png").exists());
}

#[test]
fn a_file_in_the_home_reaches_only_those_beside_it() {
    let home = home();
    home.write("beside.png", page());
    let atlas = |picture: &str| files()[0].1.replace("PICTURE", picture);
    home.write("a.json", atlas("beside.png"));
    succeed(&mut run(&home, "info a.json --strict"));
    home.write("a.json", atlas("Pictures/secret.png"));
    assert_fails(&mut run(&home, "info a.json"), 1, &["secret.png", "--root"]);
    home.write("Downloads/a.json", atlas("pack/art/tiles.png"));
    succeed(&mut run(&home, "info Downloads/a.json --strict"));
}

#[test]
fn a_godot_path_is_not_looked_for_above_the_root_folder() {
    let home = home();
    home.write("Downloads/pack/a.tscn", godot::GODOT_3.replace("page.png", "Pictures/secret.png"));
    assert_fails(&mut run(&home, "info Downloads/pack/a.tscn"), 1, &["secret.png", "--root"]);
    home.write("project.godot", "");
    assert_fails(&mut run(&home, "info Downloads/pack/a.tscn"), 1, &["secret.png", "--root"]);
}

#[test]
fn a_link_in_an_opened_folder_counts_by_its_target() {
    let home = home();
    symlink("../../../Pictures/secret.png", home.path("Downloads/pack/art/zz.png")).unwrap();
    let output = succeed(&mut run(&home, "info Downloads/pack/art"));
    assert!(text(&output.stdout).contains("1 frame of"), "{output:?}");
    assert!(text(&output.stderr).contains("zz.png") && text(&output.stderr).contains("--root"), "{output:?}");
    // What the user names is the user's choice.
    succeed(&mut run(&home, "info Downloads/pack/art/zz.png --strict"));
}

/// Each of these folders is directly in the temporary folder, so it is a root folder.
#[test]
fn the_library_has_the_same_rule_for_sheets_and_fonts() {
    let private = Tree::new();
    let secret = private.write("secret.png", page()).display().to_string();
    let pack = Tree::new();
    let atlas = pack.write("a.json", files()[0].1.replace("PICTURE", &secret));
    let font = format!(
        "info face=\"A\" size=2\ncommon lineHeight=2 base=2 pages=1\npage id=0 file=\"{secret}\"\n\
         char id=97 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1 page=0\n"
    );
    let font = pack.write("a.fnt", font);
    assert_refused(open(&atlas), &["secret.png", "Import::roots"]);
    assert_refused(Font::open(&font), &["secret.png", "Import::roots"]);
    let mut import = Import::default();
    import.roots.push(private.path(""));
    assert_eq!(pictures(&import.open(&[atlas]).unwrap()), ["R"]);
    Font::open_with(&import, font).unwrap();
}
