//! The environment variables that a test gives a provider in its own process.

use std::collections::BTreeMap;
use std::env;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use provider_sdk::Server;

use crate::failure::OrPanic;

/// `None` removes a variable that the test process has.
pub(crate) type Environment = BTreeMap<String, Option<String>>;

/// The test writes it, and the provider reads it.
#[derive(Clone, Default)]
pub(crate) struct SharedEnvironment(Arc<Mutex<Environment>>);

impl SharedEnvironment {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Environment> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Checks the provider as a whole, and has it read this environment.
    #[track_caller]
    pub(crate) fn prepare<C: Send + Sync + 'static>(&self, server: Server<C>) -> Server<C> {
        server.check().map_err(|faults| format!("the provider is not valid:\n{faults}")).or_panic();
        let shared = self.clone();
        let server = server.environment(move |name| {
            shared.lock().get(name).cloned().unwrap_or_else(|| env::var(name).ok())
        });
        let shared = self.clone();
        server.prepare_fallback(move |command| {
            for (name, value) in &*shared.lock() {
                match value {
                    Some(value) => command.env(name, value),
                    None => command.env_remove(name),
                };
            }
        })
    }
}
