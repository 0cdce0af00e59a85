//! Passing input variables on to each command that the exerciser runs.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail};
use provider_sdk_testing::Workspace;

/// Hands over `TF_VAR_*`, and those of Terraform's flags that cannot lead to another state.
pub fn pass_on(args: &[OsString], directory: &Path, tf: &mut Workspace) -> Result<()> {
    for (name, value) in env::vars_os() {
        if let Some((name, value)) = name.to_str().zip(value.to_str())
            && name.starts_with("TF_VAR_")
        {
            tf.env(name, value);
        }
    }
    let flags = flags(args, directory)?;
    for command in ["plan", "apply", "destroy"] {
        tf.env(&format!("TF_CLI_ARGS_{command}"), &flags);
    }
    Ok(())
}

/// The flags as one line, which Terraform splits as a shell does.
fn flags(args: &[OsString], directory: &Path) -> Result<String> {
    let mut args = args.iter().map(|arg| arg.to_string_lossy().into_owned());
    let mut words = Vec::new();
    while let Some(arg) = args.next() {
        let (flag, value) =
            arg.split_once('=').map_or((&*arg, None), |(flag, value)| (flag, Some(value)));
        let name = flag.trim_start_matches('-');
        if !["var", "var-file", "parallelism"].contains(&name) {
            bail!(
                "`{flag}` is not understood here. After its own flags, `exercise` takes `-chdir=DIR`, \
                 and then `-var`, `-var-file` and `-parallelism`"
            );
        }
        let value = value.map(str::to_owned).or_else(|| args.next());
        let mut value = value.with_context(|| format!("`{flag}` needs a value"))?;
        if name == "var-file" {
            value = directory.join(value).to_string_lossy().into_owned();
        }
        words.push(format!("'-{name}={}'", value.replace('\'', r"'\''")));
    }
    Ok(words.join(" "))
}
