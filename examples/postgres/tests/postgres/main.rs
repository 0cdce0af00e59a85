//! The provider against real Terraform and a real server.

mod concepts;
mod exercise;
mod resources;
mod server;
