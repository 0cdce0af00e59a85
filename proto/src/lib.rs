//! The wire messages of Terraform's plugin protocol.
//!
//! This crate is a part of `provider-sdk`, which is the one that a provider depends on. The
//! bindings are generated from the files in `protos/` and checked in, so no build needs `protoc`.

#[cfg(feature = "client")]
pub mod client;
mod codec;
pub mod tls;

pub use codec::BytesCodec;

/// The value of `TF_PLUGIN_MAGIC_COOKIE`, by which a plugin knows that it was started as one.
pub const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// Protocol 6, without state stores.
pub mod tfplugin6 {
    include!("generated/tfplugin6.rs");
}

/// The messages of protocol 5 whose bytes differ from those of protocol 6.
pub mod tfplugin5 {
    include!("generated/tfplugin5.rs");
}

/// How Terraform reads what a plugin prints, and ends its process.
pub mod plugin {
    include!("generated/plugin.rs");
}
