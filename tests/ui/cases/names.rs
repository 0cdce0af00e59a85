//! Names that Terraform refuses.

use provider_sdk::prelude::*;

#[derive(Resource)]
#[tf(name = "My-Thing", timeouts(create))] //~
struct Thing {
    count: u8, //~
    provider: String, //~
    #[tf(rename = "camelCase")] //~
    capital: String,
    #[tf(rename = "1st")] //~
    digit: String,
    name: String,
    #[tf(rename = "name")] //~
    again: String,
    timeouts: String, //~
    #[tf(block)]
    locals: provider_sdk_ui::Plain, //~
}

#[derive(Provider)]
#[tf(name = "my_cloud")] //~
struct Cloud {
    alias: String, //~
    version: String, //~
}

#[derive(Object)]
enum Size {
    Small,
    #[tf(rename = "small")] //~
    Tiny,
}

#[function(name = "to-text")] //~
fn to_text() -> String {
    String::new()
}

fn main() {}
