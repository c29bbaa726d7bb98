//! A state machine that switches between a character's clips.

use std::fmt::Debug;
use std::time::Duration;

use super::{Clip, Event, Events, Player};
use crate::error::{Error, Result, require};
use crate::id::FrameId;

/// Plays one of several clips, chosen by a state of your own type.
///
/// ```
/// # use kineograph_core as kineograph;
/// use std::time::Duration;
/// use kineograph::{Clip, Controller, Timing};
///
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// enum Hero { Idle, Attack }
///
/// let mut hero = Controller::new(Hero::Idle, Clip::new(0..4, Timing::Rate(10.0))?);
/// hero.add_one_shot(Hero::Attack, Clip::new(4..7, Timing::Rate(10.0))?, Hero::Idle)?;
/// hero.play(Hero::Attack)?;
/// for (state, event) in hero.advance(Duration::from_millis(450)) {
///     println!("{state:?}: {event:?}");
/// }
/// assert_eq!((hero.state(), hero.frame()), (Hero::Idle, 1));
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("Animator", "StateMachine"))]
pub struct Controller<K, F = FrameId> {
    states: Vec<State<K, F>>,
    current: usize,
    player: Player<F>,
}

#[derive(Clone, Debug)]
struct State<K, F> {
    key: K,
    clip: Clip<F>,
    /// The state that follows a one-shot. It was always added earlier, so one-shots cannot form a cycle.
    then: Option<usize>,
}

impl<K: Copy + PartialEq + Debug, F: Copy> Controller<K, F> {
    /// A controller that is playing its first state.
    pub fn new(state: K, clip: Clip<F>) -> Self {
        Self { player: Player::new(clip.clone()), states: vec![State { key: state, clip, then: None }], current: 0 }
    }

    /// Adds a state, which lasts until another is played.
    ///
    /// # Errors
    /// If the state was added before.
    pub fn add(&mut self, state: K, clip: Clip<F>) -> Result<()> {
        self.insert(State { key: state, clip, then: None })
    }

    /// Adds a state that switches to `then` when its clip ends. The leftover time is carried into
    /// `then`. An endless clip is played once.
    ///
    /// # Errors
    /// If `state` was added before, or `then` was not.
    pub fn add_one_shot(&mut self, state: K, clip: Clip<F>, then: K) -> Result<()> {
        self.insert(State { key: state, clip: clip.ending(), then: Some(self.find(then)?) })
    }

    fn insert(&mut self, state: State<K, F>) -> Result<()> {
        require!(
            self.states.iter().all(|known| known.key != state.key),
            "the state {:?} already has a clip",
            state.key
        );
        self.states.push(state);
        Ok(())
    }

    fn find(&self, state: K) -> Result<usize> {
        self.states.iter().position(|known| known.key == state).ok_or_else(|| {
            let known: Vec<K> = self.states.iter().map(|known| known.key).collect();
            Error::invalid(format!("the state {state:?} has no clip; these have: {known:?}"))
        })
    }

    /// Starts `state` from its beginning. If it is the current state, nothing changes, so this may
    /// be called on every frame; to replay it, [`restart`](Player::restart) the player.
    ///
    /// # Errors
    /// If the state has no clip.
    pub fn play(&mut self, state: K) -> Result<()> {
        self.switch_to(state, Player::start)
    }

    /// Like [`play`](Self::play), but keeps the phase as [`Player::start_in_phase`] does.
    ///
    /// # Errors
    /// If the state has no clip.
    pub fn play_in_phase(&mut self, state: K) -> Result<()> {
        self.switch_to(state, Player::start_in_phase)
    }

    fn switch_to(&mut self, state: K, start: fn(&mut Player<F>, Clip<F>)) -> Result<()> {
        let index = self.find(state)?;
        if index != self.current {
            self.current = index;
            start(&mut self.player, self.states[index].clip.clone());
        }
        Ok(())
    }

    /// Advances by `elapsed`, and returns each event with the state in which it happened.
    /// Like [`Events`], the iterator is lazy and does not borrow the controller.
    pub fn advance(&mut self, elapsed: Duration) -> impl Iterator<Item = (K, Event)> + Clone + use<K, F> {
        self.player.follow_sheet();
        // This allocates only if several one-shots end in one advance.
        let mut first_two: [Option<(K, Events)>; 2] = [None, None];
        let mut later = Vec::new();
        let mut ticks = (!self.player.is_paused()).then(|| self.player.ticks(elapsed));
        while let Some(remaining) = ticks.take() {
            let (events, left_over) = self.player.advance_ticks(remaining);
            match first_two.iter_mut().find(|slot| slot.is_none()) {
                Some(slot) => *slot = Some((self.state(), events)),
                None => later.push((self.state(), events)),
            }
            if let Some(then) = self.states[self.current].then
                && self.player.is_finished()
            {
                self.current = then;
                self.player.start(self.states[then].clip.clone());
                ticks = Some(left_over);
            }
        }
        let by_state = first_two.into_iter().flatten().chain(later);
        by_state.flat_map(|(state, events)| events.map(move |event| (state, event)))
    }

    /// The current state.
    pub fn state(&self) -> K {
        self.states[self.current].key
    }

    /// The frame to show.
    pub fn frame(&self) -> F {
        self.player.frame()
    }

    /// The player of the current state.
    pub fn player(&self) -> &Player<F> {
        &self.player
    }

    /// The player, to pause, seek or set the speed. The speed and the pause carry over to other states.
    pub fn player_mut(&mut self) -> &mut Player<F> {
        &mut self.player
    }
}
