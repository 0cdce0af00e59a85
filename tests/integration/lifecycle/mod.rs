//! Plans and state: resources against an API in memory, through real Terraform.

mod api;
mod api_words;
mod computed_objects;
mod everywhere;
mod faults;
mod guard;
mod handlers;
mod hooks;
mod identity;
mod ignored;
mod import;
mod locks;
mod nesting;
mod new_fields;
mod planning;
mod private;
mod process;
mod provider_defaults;
mod replacement;
mod size;
mod spelling;
mod timeouts;
mod unfit;
mod unknown_elements;
mod upgrades;
mod write_only;
