//! A viewer with no window, and a user who finds its controls by their names.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::mutex::RwLock;
use eframe::egui::os::OperatingSystem;
use eframe::egui::{self, Event, Modifiers, PointerButton, Pos2};
pub use eframe::egui::{Key, vec2};
use eframe::egui_wgpu::Renderer;
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use kineograph::anim::Direction;
use kineograph::glam::Vec2;
use kineograph::gpu::AdapterChoice;
use kineograph::image::RgbaImage;
use kineograph::{Clip, Error, Export, Frame, Gpu, Rect, Repeat, Result, Sheet, Timing, wgpu};
use tempfile::TempDir;

use crate::content::Source;
use crate::viewer::stage::{Playback, Slot};
use crate::viewer::{Choice, Graphics, Host, Inbox, Settings, Viewer};

pub const MS: Duration = Duration::from_millis(1);
pub const YELLOW: [u8; 4] = [250, 200, 60, 255];
pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const SHIFT: Modifiers = Modifiers::SHIFT;

/// It outlasts a viewer, as a disk does.
#[derive(Default)]
pub struct TestHost {
    pub stored: RefCell<BTreeMap<String, String>>,
    /// What the next dialog answers.
    pub answer: RefCell<Vec<PathBuf>>,
    pub downloads: RefCell<Vec<(String, Vec<u8>)>>,
    pub is_page: bool,
}

impl Host for TestHost {
    fn opened(&self, _: &[String]) {}

    fn report(&self, _: &Error) {}

    fn describe(&self, error: &Error) -> String {
        error.to_string()
    }

    fn choose(&self, choice: Choice, _: Option<&Path>, inbox: Inbox) {
        inbox.deliver(choice, self.answer.take());
    }

    fn load(&self, key: &str) -> Option<String> {
        self.stored.borrow().get(key).cloned()
    }

    fn store(&self, key: &str, text: Option<&str>) -> Result<()> {
        let mut stored = self.stored.borrow_mut();
        stored.remove(key);
        stored.extend(text.map(|text| (key.to_owned(), text.to_owned())));
        Ok(())
    }

    fn keys(&self) -> Vec<String> {
        self.stored.borrow().keys().cloned().collect()
    }

    fn is_page(&self) -> bool {
        self.is_page
    }

    fn download(&self, name: &str, bytes: &[u8]) {
        self.downloads.borrow_mut().push((name.to_owned(), bytes.to_vec()));
    }
}

pub struct Setup {
    pub size: egui::Vec2,
    pub host: Rc<TestHost>,
    pub source: Source,
    pub waits: bool,
    pub os: OperatingSystem,
}

impl Setup {
    pub fn of(paths: &[&Path]) -> Self {
        let source = Source { paths: paths.iter().map(|path| path.to_path_buf()).collect(), ..Source::default() };
        Self { size: vec2(1200.0, 800.0), host: Rc::default(), source, waits: true, os: OperatingSystem::Nix }
    }

    pub fn start(self) -> User {
        let gpu = Gpu::new(AdapterChoice::Software).unwrap();
        let renderer = Renderer::new(&gpu.device, wgpu::TextureFormat::Rgba8Unorm, Default::default());
        let settings = Settings { waits: self.waits, ..Settings::default() };
        let viewer = Viewer::new(self.source, settings, self.host.clone()).unwrap();
        let run = |ui: &mut egui::Ui, state: &mut Option<(Viewer, Duration)>| {
            if let Some((viewer, now)) = state {
                viewer.guard_closing(ui.ctx());
                viewer.show(ui, *now);
            }
        };
        let builder =
            Harness::builder().with_size(self.size).with_os(self.os).with_step_dt(0.02).allow_missing_glyphs();
        let harness = builder.build_ui_state(run, None);
        let mut user = User { harness, host: self.host, gpu };
        let mut viewer = viewer;
        viewer.attach(
            &user.harness.ctx,
            Graphics::new(&user.gpu.device, &user.gpu.queue, &Arc::new(RwLock::new(renderer))),
        );
        *user.harness.state_mut() = Some((viewer, Duration::ZERO));
        user.settle();
        user
    }
}

pub fn open(path: &Path) -> User {
    Setup::of(&[path]).start()
}

/// Four frames of a block that moves, with the clips `hop` (100, 200 and 100 ms, once) and `sway`.
pub fn hero() -> Sheet {
    let block = |left: u32| {
        RgbaImage::from_fn(16, 12, |x, y| [250, 200, 60, if x / 4 == left && y > 3 { 255 } else { 0 }].into())
    };
    let mut sheet = Sheet::new((0..4).map(|index| Frame::new(format!("hero {index}"), block(index)))).unwrap();
    let hop = Clip::new(0..3, Timing::PerFrame(vec![MS * 100, MS * 200, MS * 100])).unwrap().with_repeat(Repeat::ONCE);
    sheet.set_clip("hop", hop.with_marker(1, "leap").unwrap()).unwrap();
    let sway = Clip::new(1..4, Timing::Each(MS * 100)).unwrap().with_direction(Direction::PingPong);
    sheet.set_clip("sway", sway).unwrap();
    sheet.set_pivot(.., Vec2::new(8.0, 12.0)).unwrap();
    sheet.set_rect(1..2, "hit", Rect::new(3.0, 2.0, 7.0, 6.0)).unwrap();
    sheet
}

pub fn save(sheet: &Sheet, path: PathBuf) -> PathBuf {
    let mut export = Export::default();
    export.replace = true;
    export.write(sheet, &path).unwrap();
    path
}

/// A viewer on a clip of the hero.
pub fn play(clip: &str) -> (User, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut setup = Setup::of(&[&save(&hero(), folder.path().join("hero.json"))]);
    setup.source.clip = Some(clip.to_owned());
    (setup.start(), folder)
}

/// Where the figure in this cell of [`bare_sheet`] stands.
pub fn feet(cell: u32) -> Vec2 {
    Vec2::new((14 + cell % 3) as f32, (26 + cell % 4) as f32)
}

/// `knight.png`: four columns and three rows of cells of 32x32. Each has a figure of 12x18 whose red is 20 times its number.
pub fn bare_sheet(folder: &Path) -> PathBuf {
    let image = RgbaImage::from_fn(128, 96, |x, y| {
        let cell = y / 32 * 4 + x / 32;
        let figure = Rect::at(feet(cell) - Vec2::new(6.0, 18.0), Vec2::new(12.0, 18.0));
        let is_figure = figure.contains(Vec2::new((x % 32) as f32, (y % 32) as f32) + 0.5);
        if is_figure { [20 * cell as u8, 90, 200, 255] } else { [0; 4] }.into()
    });
    let path = folder.join("knight.png");
    image.save(&path).unwrap();
    path
}

pub struct User {
    pub harness: Harness<'static, Option<(Viewer, Duration)>>,
    pub host: Rc<TestHost>,
    gpu: Gpu,
}

impl User {
    pub fn viewer(&self) -> &Viewer {
        &self.harness.state().as_ref().unwrap().0
    }

    pub fn viewer_mut(&mut self) -> &mut Viewer {
        &mut self.harness.state_mut().as_mut().unwrap().0
    }

    pub fn playback(&self) -> &Playback {
        self.viewer().playback().unwrap()
    }

    /// Runs the frames that a change takes to show. No time passes for the animation.
    pub fn settle(&mut self) {
        self.harness.run_steps(3);
        self.gpu.wait().unwrap();
    }

    /// Lets time pass, and returns the index of the frame that is then shown.
    pub fn wait(&mut self, milliseconds: u32) -> usize {
        self.harness.state_mut().as_mut().unwrap().1 += MS * milliseconds;
        self.settle();
        self.viewer().frame()
    }

    #[track_caller]
    pub fn eventually(&mut self, holds: impl Fn(&Self) -> bool) {
        let began = std::time::Instant::now();
        while began.elapsed() < Duration::from_secs(60) {
            self.settle();
            if holds(self) {
                return;
            }
            std::thread::sleep(MS * 10);
        }
        panic!("the condition never held; the window has {:?}", self.texts());
    }

    pub fn texts(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes
            .filter(|node| node.role() != egui::Role::TextRun)
            .filter_map(|node| node.label().or(node.value()))
            .collect()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.texts().iter().any(|text| text.contains(words))
    }

    #[track_caller]
    pub fn assert_shows(&self, words: &str) {
        assert!(self.shows(words), "{words:?} is not among {:?}", self.texts());
    }

    /// The last control of this name, which is the one on top.
    #[track_caller]
    pub fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let mut controls =
            self.harness.query_all_by_label(name).filter(|node| node.accesskit_node().role() != egui::Role::Label);
        controls.next_back().unwrap_or_else(|| panic!("{name:?} is not among {:?}", self.texts()))
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        let center = self.control(name).rect().center();
        assert!(self.harness.ctx.content_rect().contains(center), "{name:?} is out of the window, at {center:?}");
        self.drag(&[center]);
    }

    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.harness.step();
    }

    /// Presses the mouse's button at the first point, and lets go at the last.
    pub fn drag(&mut self, points: &[Pos2]) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.send([Event::PointerMoved(points[0])]);
        self.send([button(points[0], true)]);
        for point in &points[1..] {
            self.send([Event::PointerMoved(*point)]);
        }
        self.send([button(points[points.len() - 1], false)]);
        self.settle();
    }

    /// Where a point of what a pane shows is in the window.
    pub fn point(&self, slot: Slot, x: f32, y: f32) -> Pos2 {
        let area = self.viewer().stage().pane(slot).unwrap().area.unwrap();
        let corner = self.control(&format!("{slot:?} pane")).rect().min - vec2(area.min.x, area.min.y);
        self.viewer().placement(slot, corner).unwrap().to_window(Vec2::new(x, y))
    }

    pub fn press(&mut self, keys: &[Key]) {
        for &key in keys {
            self.press_with(Modifiers::NONE, key);
        }
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers };
        let letter = Some(key.name().to_lowercase()).filter(|name| name.len() == 1 && !modifiers.command);
        self.send([Event::ModifiersChanged(modifiers), event(true)].into_iter().chain(letter.map(Event::Text)));
        self.send([event(false), Event::ModifiersChanged(Modifiers::NONE)]);
        self.settle();
    }

    pub fn type_text(&mut self, text: &str) {
        for character in text.chars() {
            self.send([Event::Text(character.to_string())]);
        }
        self.settle();
    }

    /// Presses Tab until the control of this name has the focus.
    #[track_caller]
    pub fn tab_to(&mut self, name: &str) {
        let event = |pressed| Event::Key {
            key: Key::Tab,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        for _ in 0..150 {
            if self.harness.query_all_by_label(name).any(|node| node.is_focused()) {
                return self.settle();
            }
            self.send([event(true), event(false)]);
            self.harness.step();
        }
        panic!("Tab never reached {name:?} among {:?}", self.texts());
    }

    /// Tabs to a control, and presses Enter there.
    #[track_caller]
    pub fn activate(&mut self, name: &str) {
        self.tab_to(name);
        self.press(&[Key::Enter]);
    }

    #[track_caller]
    pub fn fill(&mut self, name: &str, text: &str) {
        self.tab_to(name);
        self.press_with(CTRL, Key::A);
        self.type_text(text);
        self.press(&[Key::Enter]);
    }

    /// Clicks the window's close button, and returns whether the window then closes.
    pub fn close_window(&mut self) -> bool {
        self.harness
            .input_mut()
            .viewports
            .entry(egui::ViewportId::ROOT)
            .or_default()
            .events
            .push(egui::ViewportEvent::Close);
        self.harness.step();
        let commands = &self.harness.output().viewport_output[&egui::ViewportId::ROOT].commands;
        let is_cancelled = commands.contains(&egui::ViewportCommand::CancelClose);
        self.settle();
        !is_cancelled || self.viewer().has_quit
    }

    pub fn drop_files(&mut self, paths: &[&Path]) {
        #[derive(Debug)]
        struct Dropped(PathBuf);

        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &Path {
                &self.0
            }

            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        self.harness.input_mut().dropped_files =
            paths.iter().map(|path| Arc::new(Dropped(path.to_path_buf())) as _).collect();
        self.settle();
    }

    /// Another run of the program, after this one has ended with no warning.
    pub fn restart(self, paths: &[&Path]) -> Self {
        Setup { host: self.host, ..Setup::of(paths) }.start()
    }
}

/// What the jobs of cutting, timing and marking up the knight must leave in its project.
#[track_caller]
pub fn assert_knight_is_done(folder: &Path) {
    let sheet = kineograph::open(folder.join("knight.kine.toml")).unwrap();
    let run = sheet.clip("run").unwrap();
    assert_eq!(run.frames(), [2, 3, 4, 5]);
    assert_eq!(run.repeat(), Repeat::ONCE);
    // Twelve a second is 83.3 ms, and the hold is 20 ms more.
    assert_eq!(Vec::from_iter(run.durations().iter().map(Duration::as_millis)), [83, 103, 83, 83]);
    assert_eq!(Vec::from_iter(run.markers().iter().map(|(index, name)| (*index, &**name))), [(1, "step")]);
    let jump = sheet.clip("jump").unwrap();
    assert_eq!((jump.frames(), jump.durations(), jump.repeat()), (&[1, 5, 9][..], &[MS * 100; 3][..], Repeat::Forever));
    for (cell, frame) in sheet.frames().iter().enumerate() {
        assert_eq!(frame.pivot, Some(feet(cell as u32) + Vec2::new(2.0, -1.0)), "the pivot of cell {cell}");
        let boxes = if cell == 3 { vec![("hit".to_owned(), Rect::new(8.0, 9.0, 17.0, 16.0))] } else { Vec::new() };
        assert_eq!(frame.rects, boxes, "the boxes of cell {cell}");
    }
}
