//! One running provider: its client, and the calls that are under way.

use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use super::registry::Registry;
use super::scheduler::Scheduler;
use crate::provider::{AnyClient, Context, Harness, KeyLocks, RecorderAddress, lock};
use crate::value::{Error, Result, Secrets};

pub(crate) struct Instance {
    pub(crate) registry: Arc<Registry>,
    pub(super) scheduler: Arc<Scheduler>,
    pub(super) configured: Mutex<Configured>,
    locks: KeyLocks,
    harness: Harness,
    /// Changes at each StopProvider.
    pub(super) stops: watch::Sender<()>,
}

/// What an instance has learnt from being configured.
#[derive(Default)]
pub(super) struct Configured {
    pub(super) client: Client,
    /// Those of the provider's configuration and of its ephemeral resources.
    pub(super) secrets: Secrets,
    /// Whether Terraform is older than 1.0.
    pub(super) has_placeholder_blocks: bool,
}

#[derive(Clone, Default)]
pub(super) enum Client {
    #[default]
    Unconfigured,
    /// The configuration is unknown at this attribute.
    Unknown(&'static str),
    Ready(AnyClient),
}

impl Instance {
    pub(crate) fn new(registry: Arc<Registry>, scheduler: Arc<Scheduler>) -> Self {
        let harness = Harness {
            has_virtual_time: scheduler.has_virtual_time(),
            recorder: RecorderAddress::in_environment(&registry.environment),
        };
        Self {
            registry,
            scheduler,
            configured: Mutex::default(),
            locks: KeyLocks::default(),
            harness,
            stops: watch::Sender::default(),
        }
    }

    pub(super) fn new_context(&self) -> Context {
        let secrets = lock(&self.configured).secrets.clone();
        Context::new(secrets, self.locks.clone(), self.harness.clone())
    }

    /// Cancels the calls that are under way. Later ones, such as those that close ephemeral
    /// resources, run as usual.
    pub(crate) fn stop(&self) {
        self.stops.send_replace(());
    }

    pub(super) fn is_config_unknown(&self) -> bool {
        matches!(lock(&self.configured).client, Client::Unknown(_))
    }

    pub(super) fn client(&self) -> Result<AnyClient> {
        match &lock(&self.configured).client {
            Client::Ready(client) => Ok(Arc::clone(client)),
            Client::Unconfigured => Err(Error::new("The provider has not been configured.")),
            Client::Unknown(attribute) => Err(Error::new(format!(
                "The provider's `{attribute}` is not known until apply, so the provider cannot reach \
                 its API yet. First apply what `{attribute}` depends on, with `-target`."
            ))
            .deferrable()),
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let configured = std::mem::take(&mut *lock(&self.configured));
        if matches!(configured.client, Client::Ready(_)) {
            // Its secrets go with it, so that they are masked in what the destructor logs.
            self.scheduler.dispose_of(configured);
        }
    }
}
