//! Write Terraform and OpenTofu providers as plain Rust structs.

mod server;
pub mod value;
