//! Putting text into a configuration.

use std::fmt;

use provider_sdk::value::Value;

/// `text` as a string literal of Terraform's language, with quotes, line ends and `${` escaped.
///
/// ```
/// assert_eq!(provider_sdk_testing::quote(r#"a "${b}""#), r#""a \"$${b}\"""#);
/// ```
pub fn quote(text: impl fmt::Display) -> String {
    Value::from(text.to_string()).to_string()
}
