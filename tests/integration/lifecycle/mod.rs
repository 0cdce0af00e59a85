//! Plans and state: resources against an API in memory, through real Terraform.

mod api;
mod api_words;
mod everywhere;
mod faults;
mod guard;
mod handlers;
mod hooks;
mod identity;
mod import;
mod locks;
mod nesting;
mod planning;
mod private;
mod process;
mod provider_defaults;
mod size;
mod spelling;
mod timeouts;
mod unfit;
mod upgrades;
mod write_only;
