//! The derive macros of `provider-sdk`.
