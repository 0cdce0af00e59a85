//! Getting a description from a binary, a snapshot or Terraform.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use provider_sdk_testing::{Driver, Installer, Product, Schemas};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Description, PACKAGE_VARIABLE};
use crate::{status, text};

const FORMAT_VERSION: u64 = 1;

/// Has a provider start its fallback, and describe the types of both.
const DESCRIBE_PAIR: &str = "--describe-pair";

impl Description {
    /// What a binary built with the SDK says.
    pub fn of_binary(binary: &Path) -> Result<Self> {
        Self::parse(&ask(binary)?)
    }

    /// The provider under development, from its binary or a snapshot, and the JSON that says so.
    pub fn current(path: &Path) -> Result<(Self, String)> {
        let json = if is_program(path)? { ask(path)? } else { text::read(path)? };
        let description = Self::parse(&json).with_context(|| not_a_snapshot(path))?;
        Ok((description, json))
    }

    /// The same with the types of its fallback, which may be kept in `package`.
    pub fn whole(path: &Path, package: &Path) -> Result<(Self, String)> {
        let (description, json) = Self::current(path)?;
        if description.fallback.is_none() || !is_program(path)? {
            return Ok((description, json));
        }
        let json = answer_of(with_flag(path, DESCRIBE_PAIR)?.env(PACKAGE_VARIABLE, package))?;
        Ok((Self::parse(&json)?, json))
    }

    /// An earlier release of the provider `name`, whatever it was written with: its snapshot, its
    /// binary or the output of `terraform providers schema -json`.
    pub fn earlier(path: &Path, name: &str) -> Result<Self> {
        let json = if is_program(path)? {
            match ask(path).ok().filter(|json| json.starts_with('{')) {
                Some(json) if Self::parse(&json).is_ok_and(|own| own.fallback.is_some()) => {
                    // Its fallback is the one beside it, and never the package's of today.
                    answer_of(with_flag(path, DESCRIBE_PAIR)?.env_remove(PACKAGE_VARIABLE))?
                }
                Some(json) => json,
                None => ask_terraform(path, name)?,
            }
        } else {
            text::read(path)?
        };
        let parsed = format_version(&json).and_then(|version| match version.is_string() {
            true => Self::from_terraform(&json, name),
            false => Self::parse(&json),
        });
        parsed.with_context(|| not_a_snapshot(path))
    }

    pub fn parse(json: &str) -> Result<Self> {
        match format_version(json)?.as_u64() {
            Some(FORMAT_VERSION) => Ok(serde_json::from_str(json)?),
            Some(other) => bail!(
                "it has format version {other}, and this tool reads {FORMAT_VERSION}: install the \
                 `cargo provider` that goes with the provider's SDK"
            ),
            None => bail!("it was not written by `cargo provider diff --save`"),
        }
    }

    fn from_terraform(json: &str, name: &str) -> Result<Self> {
        let mut providers = serde_json::from_str::<Schemas>(json)?.provider_schemas.into_iter();
        let (address, schema) = providers
            .find(|(address, _)| address.rsplit('/').next() == Some(name))
            .with_context(|| format!("it holds no provider called `{name}`"))?;
        Ok(Self {
            name: name.into(),
            address,
            protocols: Vec::new(),
            schema,
            behavior: None,
            fallback: None,
        })
    }
}

fn not_a_snapshot(path: &Path) -> String {
    format!("cannot read the schema in `{}`", status::relative(path))
}

/// A number in a snapshot, and a string in Terraform's output.
fn format_version(json: &str) -> Result<Json> {
    #[derive(Deserialize)]
    struct Header {
        #[serde(default)]
        format_version: Json,
    }
    Ok(serde_json::from_str::<Header>(json).context("it is not valid JSON")?.format_version)
}

fn is_program(path: &Path) -> Result<bool> {
    const MAGIC: &[&[u8]] = &[b"\x7FELF", b"MZ", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"#!"];
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(4).read_to_end(&mut start))
        .with_context(|| format!("cannot read `{}`", path.display()))?;
    ensure!(!start.starts_with(b"PK"), "`{}` is a zip: name the binary in it", path.display());
    Ok(MAGIC.iter().any(|magic| start.starts_with(magic)))
}

fn with_flag(binary: &Path, flag: &str) -> Result<Command> {
    // A bare name would be looked up in PATH.
    let mut command = Command::new(std::path::absolute(binary)?);
    // With the cookie, a provider that ignores the flag would serve for ever.
    command.arg(flag).env_remove("TF_PLUGIN_MAGIC_COOKIE").stdin(Stdio::null());
    Ok(command)
}

fn ask(binary: &Path) -> Result<String> {
    answer_of(&mut with_flag(binary, "--describe")?)
}

fn answer_of(command: &mut Command) -> Result<String> {
    let binary = Path::new(command.get_program()).to_owned();
    let answer = command.output().with_context(|| format!("cannot run `{}`", binary.display()))?;
    ensure!(
        answer.status.success(),
        "`{} {}` failed:\n{}",
        status::relative(&binary),
        command.get_args().next().unwrap_or_default().display(),
        String::from_utf8_lossy(&answer.stderr).trim()
    );
    Ok(String::from_utf8(answer.stdout)?)
}

fn ask_terraform(binary: &Path, name: &str) -> Result<String> {
    let terraform = Product::Terraform;
    let cli = Installer::new().cli(terraform, terraform.default_requirement())?;
    status::progress("Asking", format_args!("{cli} for the schema of {}", binary.display()));
    let (directory, source) = (tempfile::tempdir()?, format!("hashicorp/{name}"));
    let configuration = json!({"terraform": {"required_providers": {name: {"source": source}}}});
    fs::write(directory.path().join("main.tf.json"), configuration.to_string())?;
    let mut driver = Driver::new(cli, &directory)?;
    driver.binary(&source, binary)?;
    let answer = driver.command(["providers", "schema", "-json", "-no-color"])?.output()?;
    ensure!(
        answer.status.success(),
        "Terraform cannot load `{}` as a provider:\n{}",
        binary.display(),
        String::from_utf8_lossy(&answer.stderr).trim()
    );
    Ok(String::from_utf8(answer.stdout)?)
}
