//! Serves one provider from this process and from another provider's binary, the child.

mod child;
mod describe;
mod fit;
mod output;
mod program;
mod route;
mod schemas;
mod session;

use std::sync::Arc;

pub use self::program::Fallback;
use self::session::PairSession;
use super::backend::{Backend, Protocol, Session};
use super::rpc::RegistryBackend;
use crate::value::Diagnostics;

/// The provider that Terraform sees: Rust's types, and the child's other ones.
pub(super) struct Pair {
    rust: RegistryBackend,
    fallback: Arc<Fallback>,
}

impl Pair {
    pub(super) fn new(rust: RegistryBackend, fallback: Fallback) -> Self {
        Self { rust, fallback: Arc::new(fallback) }
    }

    fn new_session(&self) -> PairSession {
        PairSession::new(&self.rust, Arc::clone(&self.fallback))
    }
}

impl Backend for Pair {
    fn name(&self) -> &str {
        self.rust.name()
    }

    fn address(&self) -> &str {
        self.rust.address()
    }

    fn protocols(&self) -> &[Protocol] {
        self.rust.protocols()
    }

    fn session(&self) -> Arc<dyn Session> {
        Arc::new(self.new_session())
    }

    fn description(&self) -> Option<String> {
        let mut description = self.rust.description_json();
        description["fallback"] = self.fallback.to_json();
        Some(format!("{description:#}\n"))
    }

    fn whole_description(&self) -> Result<String, Diagnostics> {
        self.describe_both()
    }

    fn respell(&self, question: &str) -> Option<String> {
        self.rust.respell(question)
    }
}
