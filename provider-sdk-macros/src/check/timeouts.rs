//! The operations in `timeouts(...)`.

use crate::errors::Errors;
use crate::parse::{Item, Role};

pub(super) fn check_timeouts(item: &Item, errors: &Errors) {
    let allowed: &[&str] = match item.role {
        Role::Resource => &["create", "read", "update", "delete"],
        Role::DataSource => &["read"],
        Role::Ephemeral => &["open"],
        Role::Action => &["invoke"],
        _ => &["list"],
    };
    let operations = item.words.timeout_entries();
    for (place, (operation, default)) in operations.iter().enumerate() {
        if (operation == "attribute" || operation == "undescribed") && default.is_none() {
            continue;
        }
        if !allowed.iter().any(|allowed| operation == allowed) {
            errors.add(
                operation.span(),
                format!("there is no operation `{operation}` here: use {}", allowed.join(", ")),
            );
        } else if operations[..place].iter().any(|(earlier, _)| earlier == operation) {
            errors.add(operation.span(), format!("`{operation}` is given twice: remove one"));
        } else if let Some(default) =
            default.as_ref().filter(|default| !is_duration(&default.value()))
        {
            errors.add(
                default.span(),
                "write a duration such as \"30s\" or \"2h45m\", in h, m, s or ms",
            );
        }
    }
}

fn is_duration(text: &str) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    text.starts_with(is_numeric)
        && !text.ends_with(is_numeric)
        && text.split(is_numeric).all(|unit| ["", "h", "m", "s", "ms"].contains(&unit))
        && text
            .split(char::is_alphabetic)
            .all(|number| number.is_empty() || number.parse::<f64>().is_ok())
}
