//! The schema language: every shape and word, through real Terraform.

mod conversion;
mod data_sources;
mod flattened;
mod marks;
mod meanings;
mod models;
mod parameters;
mod provider;
mod round_trip;
mod runtime_schemas;
mod schema;
mod shapes;
mod start_up;
mod unknowns;
mod validators;
mod words;
