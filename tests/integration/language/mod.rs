//! The schema language: every shape and word, through real Terraform.

mod models;
mod provider;
