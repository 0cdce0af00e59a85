//! Locks by key, with which calls that touch one parent take turns.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::OwnedMutexGuard;

use super::lock;

type KeyMutex = tokio::sync::Mutex<()>;

/// The keys that calls hold or wait for. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct KeyLocks(Arc<Mutex<HashMap<String, Weak<KeyMutex>>>>);

/// Holds a key of [`Context::lock`](super::Context::lock) until it is dropped.
#[must_use = "the key is free again once the guard is dropped: write `let _guard = ...`"]
pub struct KeyGuard {
    _held: OwnedMutexGuard<()>,
}

impl KeyLocks {
    pub(crate) async fn acquire(&self, key: String) -> KeyGuard {
        KeyGuard { _held: self.mutex(key).lock_owned().await }
    }

    fn mutex(&self, key: String) -> Arc<KeyMutex> {
        let mut in_use = lock(&self.0);
        in_use.retain(|_, mutex| mutex.strong_count() > 0);
        in_use.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let mutex = Arc::default();
            in_use.insert(key, Arc::downgrade(&mutex));
            mutex
        })
    }
}

impl fmt::Debug for KeyGuard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyGuard").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_key_excludes_only_itself_and_is_forgotten_once_free() {
        let locks = KeyLocks::default();
        let guard = locks.acquire("a".into()).await;
        assert!(locks.mutex("a".into()).try_lock().is_err());
        assert!(locks.mutex("b".into()).try_lock().is_ok());
        drop(guard);
        let _guard = locks.acquire("c".into()).await;
        assert_eq!(lock(&locks.0).keys().collect::<Vec<_>>(), ["c"]);
    }
}
