//! Resources whose bodies and answers come from their schema, through real Terraform.

mod data_sources;
mod derives;
mod hooks;
mod requests;
mod untyped;
