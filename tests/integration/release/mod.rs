//! What a release promises: its public API, and the README's provider.

mod public_api;
mod readme;
