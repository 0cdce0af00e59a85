//! The provider against real Terraform and a real server.

mod accounts;
mod exercise;
mod import;
mod repositories;
mod server;
mod settings;
