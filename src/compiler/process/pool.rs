//! Idle processes, which any thread may take.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Clones share the items. One that is not put back ends, so one that was cut short is not reused.
pub struct Pool<T>(Arc<Mutex<Vec<T>>>);

impl<T> Pool<T> {
    /// The item that ranks highest, and of those the one used last. `None` rules an item out.
    pub fn take<R: Ord>(&self, rank: impl Fn(&T) -> Option<R>) -> Option<T> {
        let mut idle = self.idle();
        let ranked = idle.iter().enumerate().filter_map(|(at, item)| Some((rank(item)?, at)));
        let (_, best) = ranked.max()?;
        Some(idle.remove(best))
    }

    pub fn put(&self, item: T) {
        self.idle().push(item);
    }

    fn idle(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_goes_first_then_the_latest_and_never_one_that_is_ruled_out() {
        let pool = Pool::default();
        ["warm", "older", "newer", "other"].into_iter().for_each(|item| pool.clone().put(item));
        let take = || pool.take(|&item| (item != "other").then_some(item == "warm"));
        assert_eq!(Vec::from_iter(std::iter::from_fn(take)), ["warm", "newer", "older"]);
    }
}
