//! The client against servers that misbehave, and the routes on real Terraform.

mod client;
mod recordings;
mod routes;
mod server;
