//! Named events on a clip's frames.

use std::fmt;
use std::sync::Arc;

/// Markers with their frame indices, sorted by frame. It is `None` if there are none, which saves reference counting.
pub(super) type Markers = Option<Arc<[(usize, Marker)]>>;

/// A named event on a frame of a clip, such as a footstep. It can be compared with a string: `marker == "hit"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(alias("AnimationEvent", "notify", "cue"))]
pub struct Marker(Arc<str>);

impl Marker {
    pub(super) fn new(name: &str) -> Self {
        Self(name.into())
    }
}

impl std::ops::Deref for Marker {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for Marker {
    fn eq(&self, name: &&str) -> bool {
        *self.0 == **name
    }
}

impl PartialEq<str> for Marker {
    fn eq(&self, name: &str) -> bool {
        *self.0 == *name
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
