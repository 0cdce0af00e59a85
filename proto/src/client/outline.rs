//! The answer to GetProviderSchema, decoded only as far as its names.

use std::collections::BTreeMap;

use bytes::Bytes;

use crate::tfplugin6::{Diagnostic, ServerCapabilities};

/// The answer to GetProviderSchema in either protocol, with each schema left encoded.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Outline {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub provider: Option<Bytes>,
    #[prost(btree_map = "string, bytes", tag = "2")]
    pub resources: BTreeMap<String, Bytes>,
    #[prost(btree_map = "string, bytes", tag = "3")]
    pub data_sources: BTreeMap<String, Bytes>,
    #[prost(message, repeated, tag = "4")]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(bytes = "bytes", optional, tag = "5")]
    pub provider_meta: Option<Bytes>,
    #[prost(message, optional, tag = "6")]
    pub capabilities: Option<ServerCapabilities>,
    #[prost(btree_map = "string, bytes", tag = "7")]
    pub functions: BTreeMap<String, Bytes>,
    #[prost(btree_map = "string, bytes", tag = "8")]
    pub ephemeral_resources: BTreeMap<String, Bytes>,
    #[prost(btree_map = "string, bytes", tag = "9")]
    pub list_resources: BTreeMap<String, Bytes>,
    #[prost(btree_map = "string, bytes", tag = "11")]
    pub actions: BTreeMap<String, Bytes>,
}

impl Outline {
    /// Adds the types and the diagnostics of `other`. Of two types with one name, `other`'s wins.
    pub fn add_types(&mut self, other: Self) {
        self.resources.extend(other.resources);
        self.data_sources.extend(other.data_sources);
        self.functions.extend(other.functions);
        self.ephemeral_resources.extend(other.ephemeral_resources);
        self.list_resources.extend(other.list_resources);
        self.actions.extend(other.actions);
        self.diagnostics.extend(other.diagnostics);
    }
}
