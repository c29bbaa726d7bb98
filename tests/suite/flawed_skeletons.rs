//! DragonBones files with a flaw, and the actions that start animations.

use std::time::Duration;

use kineograph::{Atlas, Event, Puppet, Sheet};
use serde_json::{Value, json};

use crate::dragonbones_file::{atlas, files};
use crate::files::assert_warns;
use crate::support::*;

/// An armature at 10 fps, with a bone `root` and a slot `slot` that has these displays.
fn armature(name: &str, displays: Value, animations: Value) -> Value {
    json!({
        "name": name, "frameRate": 10, "bone": [{"name": "root"}], "slot": [{"name": "slot", "parent": "root"}],
        "skin": [{"slot": [{"name": "slot", "display": displays}]}], "animation": animations,
    })
}

fn looping(names: &[&str]) -> Value {
    names.iter().map(|name| json!({"name": name, "duration": 10, "playTimes": 0})).collect()
}

fn read(armatures: &[Value]) -> Sheet {
    let files = files(&json!({"version": "5.5", "armature": armatures}), &atlas());
    kineograph::decode(&Vec::from_iter(files.iter().map(|(name, bytes)| (*name, &**bytes)))).unwrap()
}

fn puppet(armatures: &[Value]) -> Puppet {
    let sheet = read(armatures);
    assert_eq!(sheet.warnings(), [""; 0]);
    Puppet::new(Atlas::new().add(sheet).unwrap().skeleton("hero").unwrap())
}

fn with_child(display: Value, animations: Value) -> Puppet {
    puppet(&[
        armature("hero", json!([display]), animations),
        armature("child", json!([{"name": "bar"}]), looping(&["idle", "walk", "wave"])),
    ])
}

#[test]
fn a_display_without_a_texture_leaves_its_slot_empty() {
    let shows = json!([{"name": "a", "slot": [{"name": "slot", "displayFrame": [{"value": 0}]}]}]);
    let sheet = read(&[armature("hero", json!([{"name": "muzzle"}, {"name": "bar"}]), shows)]);
    assert_warns(&sheet, &["\"muzzle\"", "left out"]);
    let puppet = Puppet::new(Atlas::new().add(sheet).unwrap().skeleton("hero").unwrap());
    assert_eq!((puppet.shown("slot").unwrap(), puppet.skeleton().attachments("slot").unwrap().len()), (None, 1));
}

#[test]
fn textures_may_be_numbered_from_one() {
    let mut files = files(&json!({"armature": [armature("hero", json!([{"name": "bar"}]), json!([]))]}), &atlas());
    files[0].0 = "hero.json";
    files[1].0 = "hero_texture_1.json";
    let sheet = kineograph::decode(&Vec::from_iter(files.iter().map(|(name, bytes)| (*name, &**bytes)))).unwrap();
    assert_eq!((sheet.frames().len(), sheet.warnings()), (2, &[][..]));
}

#[test]
fn the_main_armature_comes_first() {
    let sheet = read(&[
        armature("armature1", json!([]), json!([])),
        armature("sword", json!([{"name": "bar"}]), looping(&["shine"])),
        armature("hero", json!([{"name": "sword", "type": "armature"}]), looping(&["idle"])),
    ]);
    assert_eq!(Vec::from_iter(sheet.skeletons().map(|(name, _)| name)), ["hero", "armature1", "sword"]);
}

#[test]
fn an_animation_of_no_frames_takes_no_time() {
    let mut puppet = puppet(&[armature("hero", json!([]), json!([{"name": "pose", "duration": 0, "playTimes": 0}]))]);
    assert_eq!(puppet.player().clip().length().as_micros(), 0);
    assert_eq!(Vec::from_iter(puppet.advance(MS)), [Event::Frame(0), Event::Finished]);
}

#[test]
fn a_nested_armature_plays_the_animation_of_its_parent_s_name() {
    for (inherits, expected) in [(true, ["walk", "walk", "idle"]), (false, ["idle"; 3])] {
        let display = json!({"name": "child", "type": "armature", "inheritAnimation": inherits});
        let mut puppet = with_child(display, looping(&["walk", "jump", "idle"]));
        let nested = ["walk", "jump", "idle"].map(|motion| {
            puppet.play(motion, Duration::ZERO).unwrap();
            puppet.nested("slot").unwrap().motion().to_owned()
        });
        assert_eq!(nested, expected);
    }
}

#[test]
fn an_action_in_an_animation_s_own_timeline_starts_another_on_time() {
    let attack = |key: Value| json!({"name": "attack", "duration": 3, "frame": [{"duration": 3}, key]});
    let idle = json!({"name": "idle", "duration": 10, "playTimes": 0});
    let mut plain = puppet(&[armature("hero", json!([]), json!([attack(json!({"action": "idle"})), idle]))]);
    plain.advance(MS * 299);
    assert_eq!(plain.motion(), "attack");
    plain.advance(MS * 51);
    assert_eq!((plain.motion(), plain.player().time()), ("idle", MS * 50));

    let key = json!({"actions": [{"gotoAndPlay": "idle"}], "events": [{"name": "hit"}]});
    let mut marked = puppet(&[armature("hero", json!([]), json!([attack(key), idle]))]);
    assert!(marked.advance(MS * 350).any(|event| event.is_marker("hit")));
    marked.advance(MS * 10);
    assert_eq!((marked.motion(), marked.player().time()), ("idle", MS * 60));
}

#[test]
fn an_action_for_a_slot_or_a_bone_starts_the_nested_armature_s_animation() {
    for target in ["slot", "bone"] {
        let action = json!({"gotoAndPlay": "wave", target: if target == "slot" { "slot" } else { "root" }});
        let greet = json!([{"name": "greet", "duration": 10, "frame": [{"duration": 4}, {"actions": [action]}]}]);
        let mut puppet = with_child(json!({"name": "child", "type": "armature"}), greet);
        let nested = [399, 51].map(|milliseconds| {
            puppet.advance(MS * milliseconds);
            let child = puppet.nested("slot").unwrap();
            (child.motion().to_owned(), child.player().time().as_millis())
        });
        assert_eq!(nested, [("idle".to_owned(), 399), ("wave".to_owned(), 50)]);
    }
}
