//! The Rust that follows the structs. A description's text enters it only through names and `{:?}`.

use crate::openapi::lower::Made;
use crate::port::layout::File;
use crate::port::model::{Concept, Provider};
use crate::port::render::{self, unless_too_wide};

/// The longest chain of calls that rustfmt keeps on one line.
const CHAIN_WIDTH: usize = 60;
const WIDTH: usize = crate::port::comment::WIDTH;

pub const REGISTER: &str = "pub fn register(server: Server<Client>) -> Server<Client>";

pub fn provider(provider: &Provider, file: &File<'_>, configure: &str) -> String {
    let implementation = format!(
        "impl Configure for {} {{\n    type Client = Client;\n\n    \
         async fn configure(req: Setup<Self>) -> Result<Client> {{\n{configure}    }}\n}}\n",
        file.name
    );
    // rustfmt would break a long list of arguments up, even on a line that fits.
    let has_long_call = configure.lines().any(|line| line.contains("(\"") && line.len() > 80);
    let skip = if has_long_call { "#[rustfmt::skip]\n" } else { "" };
    render::rest_file(provider, file, &format!("\n{skip}{implementation}"))
}

/// The module of a resource or a data source.
pub fn type_file(provider: &Provider, file: &File<'_>, made: &Made) -> String {
    let File { name, filter_name, .. } = file;
    let is_resource = made.item.concept == Concept::Resource;
    let words: String = made.routes.iter().map(|word| route_word(word)).collect();
    let mut code = format!(
        "\nimpl {} for {name} {{\n    type Client = Client;\n    \
         const ROUTES: Routes<Self> = routes! {{\n{words}    }};\n}}\n",
        if is_resource { "Rest" } else { "RestLookup" }
    );
    let mut calls =
        vec![format!(".{}::<{name}>()", if is_resource { "rest" } else { "rest_data_source" })];
    if made.has_lookup {
        calls.push(format!(".data_source_of::<{name}>()"));
    }
    if let Some(plural) = &made.plural {
        code += &format!("\nimpl RestSearch for {name} {{\n    type Filter = {filter_name};\n}}\n");
        calls.push(format!(".rest_list::<{name}>()"));
        calls.push(format!(".data_source_of_list::<{name}>({plural:?})"));
    }
    let mut chain = format!("server{}", calls.concat());
    if chain.len() > CHAIN_WIDTH && calls.len() > 1 {
        chain = format!("server\n        {}", calls.join("\n        "));
    }
    let register = unless_too_wide(format!("{REGISTER} {{\n    {chain}\n}}\n"));
    code += &format!("\n/// Adds what this file defines to the provider.\n{register}");
    render::rest_file(provider, file, &code)
}

/// One line of `routes!`, or several for a long list of places.
fn route_word(word: &str) -> String {
    let line = format!("        {word},\n");
    let list = word.strip_suffix("\"]").and_then(|start| start.split_once(" = &[\""));
    match list.filter(|(name, places)| {
        line.len() > WIDTH && name.ends_with("_takes") && !places.contains('\\')
    }) {
        None => line,
        Some((name, places)) => {
            let places: String =
                places.split("\", \"").map(|it| format!("            \"{it}\",\n")).collect();
            format!("        {name} = &[\n{places}        ],\n")
        }
    }
}
