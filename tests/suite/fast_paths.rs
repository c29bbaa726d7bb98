//! Each optimisation against the plain path.
