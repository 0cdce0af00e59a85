//! The variable by which a plugin knows that Terraform started it.

use std::env;

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// Whether Terraform launched this process.
pub(super) fn has_cookie() -> bool {
    env::var_os("TF_PLUGIN_MAGIC_COOKIE").is_some_and(|cookie| cookie == COOKIE)
}
