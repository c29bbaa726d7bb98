//! A cache of what several frames share, such as a decoded atlas page.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::error::Result;

/// A failure is kept too, or a corrupt page would be decoded again for each of its frames.
type Slot<V> = Arc<OnceLock<Result<Arc<V>>>>;

/// Keeps the most recently used values within a budget of bytes. The latest is kept whatever its size.
pub(super) struct Cache<K, V> {
    budget: u64,
    state: Mutex<State<K, V>>,
}

struct State<K, V> {
    /// Each value, with its size and the time of its last use.
    slots: HashMap<K, (Slot<V>, u64, u64)>,
    by_last_use: BTreeMap<u64, K>,
    clock: u64,
    bytes: u64,
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    pub fn new(budget: u64) -> Self {
        let state = State { slots: HashMap::new(), by_last_use: BTreeMap::new(), clock: 0, bytes: 0 };
        Self { budget, state: Mutex::new(state) }
    }

    /// The value of `key`, which takes `bytes`. If several threads miss at once, one makes it and the others wait.
    pub fn get(&self, key: K, bytes: u64, make: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        let slot = self.slot(key, bytes);
        // The thread that made the error gets the original, which has a source.
        let mut original = None;
        let result = slot.get_or_init(|| match make() {
            Ok(value) => Ok(Arc::new(value)),
            Err(error) => {
                let copy = error.duplicate();
                original = Some(error);
                Err(copy)
            }
        });
        match result {
            Ok(value) => Ok(Arc::clone(value)),
            Err(error) => Err(original.unwrap_or_else(|| error.duplicate())),
        }
    }

    fn slot(&self, key: K, bytes: u64) -> Slot<V> {
        let State { slots, by_last_use, clock, bytes: total } =
            &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        *clock += 1;
        let (slot, _, last_use) = slots.entry(key.clone()).or_insert_with(|| {
            *total += bytes;
            (Slot::default(), bytes, 0)
        });
        by_last_use.remove(&std::mem::replace(last_use, *clock));
        by_last_use.insert(*clock, key);
        let slot = Arc::clone(slot);
        while *total > self.budget && by_last_use.len() > 1 {
            if let Some((_, oldest)) = by_last_use.pop_first()
                && let Some((_, size, _)) = slots.remove(&oldest)
            {
                *total -= size;
            }
        }
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn the_least_recently_used_value_is_evicted() {
        let cache = Cache::new(20);
        let mut made = String::new();
        for key in "abacab".chars() {
            let make = || {
                made.push(key);
                Ok(key)
            };
            assert_eq!(*cache.get(key, 10, make).unwrap(), key);
        }
        assert_eq!(made, "abcb");
    }

    #[test]
    fn a_failure_is_not_tried_again() {
        let cache = Cache::<u8, ()>::new(0);
        let first = cache.get(0, 10, || Err(Error::file("a.png", "bad"))).unwrap_err();
        assert_eq!(cache.get(0, 10, || Ok(())).unwrap_err().to_string(), first.to_string());
    }
}
