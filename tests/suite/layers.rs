//! Retained layers.
