//! The variable by which a plugin knows that Terraform started it.

use std::env;

use provider_sdk_proto::COOKIE;

/// Whether Terraform launched this process.
pub(crate) fn has_cookie() -> bool {
    env::var_os("TF_PLUGIN_MAGIC_COOKIE").is_some_and(|cookie| cookie == COOKIE)
}
