//! The output in a web page, which may make no sound until the user has pressed a key, clicked or touched it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Interval;
use kira::backend::cpal::cpal::traits::StreamTrait;
use web_time::Instant;

use super::backend;
use super::device::{Attempt, Connection, DISCARD_INTERVAL, Device};
use crate::error::notice;

pub(super) fn start_device() -> Option<Device> {
    let window = web_sys::window()?;
    let (mut device, mix) = Device::new();
    let connection = Rc::new(RefCell::new(Connection::new(Arc::clone(&mix))));
    let activation = window.navigator().user_activation();
    let connect = move || {
        // Opening the output any earlier would fail, with a warning in the console.
        if activation.is_undefined() || activation.has_been_active() {
            let mut connection = connection.borrow_mut();
            if let Some(reason) = connection.maintain(|mix| backend::open(mix, Attempt::First)) {
                notice(format_args!("there is no sound: {reason}"));
            }
            // Safari starts the output only during a gesture, and suspends it again for a phone call.
            if let Some(stream) = &connection.stream {
                let _ = StreamTrait::play(stream);
            }
        }
    };
    connect();
    let gestures = ["keydown", "pointerdown", "pointerup", "touchend"].map(|gesture| {
        let connect = connect.clone();
        EventListener::new_with_options(&window, gesture, EventListenerOptions::run_in_capture_phase(), move |_| {
            connect();
        })
    });
    let mut last = Instant::now();
    let discard = Interval::new(DISCARD_INTERVAL.as_millis() as u32, move || {
        let previous = last;
        last = Instant::now();
        mix.discard_if_disconnected(previous.elapsed());
    });
    device.tasks = Some((gestures, discard));
    Some(device)
}
