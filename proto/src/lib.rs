//! The wire messages of Terraform's plugin protocol.
//!
//! This crate is a part of `provider-sdk`, which is the one that a provider depends on. The
//! bindings are generated from the files in `protos/` and checked in, so no build needs `protoc`.

mod codec;

pub use codec::BytesCodec;

/// Protocol 6, without state stores.
pub mod tfplugin6 {
    include!("generated/tfplugin6.rs");
}

/// The messages of protocol 5 whose bytes differ from those of protocol 6.
pub mod tfplugin5 {
    include!("generated/tfplugin5.rs");
}

/// How Terraform ends a plugin's process.
pub mod plugin {
    include!("generated/plugin.rs");
}
