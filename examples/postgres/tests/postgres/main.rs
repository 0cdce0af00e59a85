//! The provider against real Terraform and a real server.

mod concepts;
mod resources;
mod server;
