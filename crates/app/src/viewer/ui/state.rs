//! What the interface remembers, the input that it is given, and the list of what it draws.

use std::collections::HashMap;

use kineograph::glam::Vec2;
use kineograph::{Camera, Canvas, Color, Context, Filter, Input, Key, Puppet, Rect, Shape, Sprite};

use super::glyphs::Glyphs;

/// Names a widget or a panel from one pass to the next.
pub(super) type Id = &'static str;

pub enum Item {
    Shape(Shape),
    Text(String, Vec2, Color),
    Sprite(Sprite),
    Puppet(Box<Puppet>),
}

/// The text that is being typed in a field.
pub(super) struct Draft {
    pub id: Id,
    pub text: String,
    /// Whether the next key replaces all of it.
    pub is_selected: bool,
}

/// Where a panel's next widget goes.
#[derive(Clone, Copy, Default)]
pub(super) struct Flow {
    pub id: Id,
    /// The panel, outside of which nothing is drawn or clicked.
    pub clip: Rect,
    /// The first row. It moves up as the panel scrolls.
    pub bounds: Rect,
    pub next: Vec2,
    pub row_height: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Scroll {
    pub offset: f32,
    pub content_height: f32,
}

pub struct Ui {
    pub glyphs: Glyphs,
    /// The keys whose buttons were clicked in this pass.
    pub taps: Vec<Key>,
    /// Whether the last pass changed a size or a scroll position that it had already used.
    pub is_unsettled: bool,
    /// What each panel draws.
    pub(super) groups: Vec<(Rect, Vec<Item>)>,
    pub(super) flow: Flow,
    pub(super) scrolls: HashMap<Id, Scroll>,
    pub(super) pointer: Option<Vec2>,
    pub(super) is_clicked: bool,
    pub(super) wheel: f32,
    /// What is being dragged, and where the pointer last was.
    pub(super) drag: Option<(Id, Vec2)>,
    pub(super) focus: Option<Draft>,
    /// The field that Enter or a click has just left.
    pub(super) finished: Option<Draft>,
    /// Where the caret was last drawn, for the input method.
    pub(super) caret: Rect,
}

impl Ui {
    pub fn new(glyphs: Glyphs) -> Self {
        Self {
            glyphs,
            taps: Vec::new(),
            is_unsettled: false,
            groups: Vec::new(),
            flow: Flow::default(),
            scrolls: HashMap::new(),
            pointer: None,
            is_clicked: false,
            wheel: 0.0,
            drag: None,
            focus: None,
            finished: None,
            caret: Rect::default(),
        }
    }

    /// Begins the pass in which widgets respond to the input.
    pub fn begin(&mut self, input: &Input) {
        self.begin_again();
        self.pointer = input.pointer();
        self.wheel = input.wheel().y;
        self.is_clicked = input.pressed(Key::MouseLeft) || input.pressed(Key::MouseMiddle);
        if self.is_clicked || input.pressed(Key::Escape) {
            self.drag = None;
        }
        if let Some(draft) = &mut self.focus {
            for character in input.text().chars() {
                if std::mem::take(&mut draft.is_selected) {
                    draft.text.clear();
                }
                if character == '\u{8}' {
                    draft.text.pop();
                } else {
                    draft.text.push(character);
                }
            }
        }
        self.finished = self.focus.take_if(|_| self.is_clicked || input.pressed(Key::Enter));
        if input.pressed(Key::Escape) {
            self.focus = None;
        }
    }

    /// Begins a pass that only lays out and draws, to show what the input changed.
    pub fn begin_again(&mut self) {
        self.groups.clear();
        self.is_clicked = false;
        self.wheel = 0.0;
        self.finished = None;
        self.is_unsettled = false;
    }

    /// Ends the update's last pass.
    pub fn end(&mut self, cx: &mut Context) {
        cx.window_settings.text_area = self.is_typing().then_some(self.caret);
        if !cx.input.held(Key::MouseLeft) && !cx.input.held(Key::MouseMiddle) {
            self.drag = None;
        }
        for item in self.groups.iter().flat_map(|(_, items)| items) {
            if let Item::Text(text, ..) = item {
                self.glyphs.load(text, cx);
            }
        }
    }

    pub fn is_typing(&self) -> bool {
        self.focus.is_some()
    }

    pub fn stop_typing(&mut self) {
        self.focus = None;
    }

    pub fn add(&mut self, item: Item) {
        if let Some((_, items)) = self.groups.last_mut() {
            items.push(item);
        }
    }

    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.add(Item::Shape(Shape::rect(rect).color(color)));
    }

    pub fn text(&mut self, text: String, at: Vec2, color: Color) {
        self.add(Item::Text(text, at, color));
    }

    /// The pointer, if it is over `rect` in the current panel.
    pub fn pointer_in(&self, rect: Rect) -> Option<Vec2> {
        self.pointer.filter(|pointer| rect.contains(*pointer) && self.flow.clip.contains(*pointer))
    }

    pub fn is_clicked(&self, rect: Rect) -> bool {
        self.is_clicked && self.pointer_in(rect).is_some()
    }

    /// The notches that the wheel turned over `rect`.
    pub fn wheel_in(&self, rect: Rect) -> f32 {
        self.pointer_in(rect).map_or(0.0, |_| self.wheel)
    }

    /// The pointer's position and how far it has moved, during a drag that began in `rect`.
    pub fn drag(&mut self, id: Id, rect: Rect) -> Option<(Vec2, Vec2)> {
        let pointer = self.pointer?;
        if self.is_clicked(rect) {
            self.drag = Some((id, pointer));
        }
        let (_, last) = self.drag.as_mut().filter(|(dragged, _)| *dragged == id)?;
        Some((pointer, pointer - std::mem::replace(last, pointer)))
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        for (clip, items) in self.groups.iter().filter(|(clip, items)| !clip.is_empty() && !items.is_empty()) {
            let painter = &mut canvas.view(&Camera::default()).filter(Filter::PixelArt).scissor(*clip);
            for item in items {
                match item {
                    Item::Shape(shape) => painter.draw(*shape),
                    Item::Text(text, at, color) => self.glyphs.draw(painter, text, *at, *color),
                    Item::Sprite(sprite) => painter.draw(*sprite),
                    Item::Puppet(puppet) => painter.draw(&**puppet),
                }
            }
        }
    }

    /// Each text that can be seen, with its top-left corner and its panel.
    #[cfg(test)]
    pub fn texts(&self) -> impl Iterator<Item = (&str, Vec2, Rect)> {
        let items = self.groups.iter().flat_map(|(clip, items)| items.iter().map(move |item| (item, *clip)));
        items.filter_map(|(item, clip)| match item {
            Item::Text(text, at, _) if clip.contains(*at + 4.0) => Some((&**text, *at, clip)),
            _ => None,
        })
    }
}
