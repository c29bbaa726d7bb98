//! A slime, whose clips a controller chooses.

use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::{Color, Controller, Draw, MaterialId, Painter, Result, SheetHandle, Sprite};

use super::is_marker;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Wobble,
    Startle,
    Pop,
}

pub struct Slime {
    feet: Vec2,
    states: Controller<State>,
    gold: Option<MaterialId>,
}

impl Slime {
    pub fn new(sheet: &SheetHandle, feet: Vec2, gold: Option<MaterialId>) -> Result<Self> {
        let mut states = Controller::new(State::Wobble, sheet.clip("wobble")?);
        states.add(State::Pop, sheet.clip("pop")?)?;
        states.add_one_shot(State::Startle, sheet.clip("startle")?, State::Pop)?;
        Ok(Self { feet, states, gold })
    }

    pub fn feet(&self) -> Vec2 {
        self.feet
    }

    pub fn is_golden(&self) -> bool {
        self.gold.is_some()
    }

    pub fn is_gone(&self) -> bool {
        self.states.state() == State::Pop && self.states.player().is_finished()
    }

    pub fn catch(&mut self) -> Result<()> {
        if self.states.state() == State::Wobble {
            self.states.play(State::Startle)?;
        }
        Ok(())
    }

    /// Returns whether the slime burst in this step.
    pub fn update(&mut self, dt: Duration) -> bool {
        self.states.advance(dt).any(|(_, event)| is_marker(&event, "burst"))
    }
}

impl Draw for &Slime {
    fn draw(self, painter: &mut Painter) {
        let mut sprite = Sprite::new(self.states.frame()).at(self.feet);
        if let Some(gold) = self.gold {
            sprite = sprite.material(gold);
        }
        if self.states.state() == State::Startle {
            sprite = sprite.flash(Color::WHITE);
        }
        painter.draw(sprite);
    }
}
