//! `cargo provider`: create, run, document, check and release Terraform providers.

mod description;
mod diff;
mod docs;
mod exercise;
mod new;
mod openapi;
mod package;
mod port;
mod probe;
mod project;
#[cfg(test)]
mod released_flags;
mod run;
mod sdk;
mod status;
mod text;
mod tree;

use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand};

/// Create, run, document, check and release Terraform and OpenTofu providers.
#[derive(Parser)]
#[command(name = "cargo-provider", bin_name = "cargo provider", version, styles = status::HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Print no progress.
    #[arg(short, long, global = true)]
    quiet: bool,

    /// When to use colour.
    #[arg(long, global = true, value_name = "WHEN", env = "CARGO_TERM_COLOR")]
    #[arg(default_value = "auto")]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Start a provider, with tests, an example and release workflows
    New(new::New),
    /// Build the provider, and run Terraform or OpenTofu with it
    Run(run::Run),
    /// Try every argument of a configuration's resources on real objects, to find faults
    Exercise(exercise::Exercise),
    /// Write the registry's pages
    Docs(docs::Docs),
    /// Find the changes since an earlier release that break users
    Diff(diff::Diff),
    /// Write a release's zips, manifest, checksums and signature
    Package(package::Package),
    /// Turn any provider's schema into a Rust provider that serves it
    Port(port::Port),
    /// Write a working provider from an API's OpenAPI description
    Openapi(openapi::Openapi),
}

/// Cargo's exit code for an error. 1 is left for a check that ran and found something.
const ERROR: u8 = 101;

fn main() -> ExitCode {
    // Cargo passes the subcommand's name first; a direct call does not.
    let words = std::env::args_os().enumerate();
    let words = words.filter(|(position, word)| *position != 1 || word != "provider");
    let arguments = Arguments::parse_from(words.map(|(_, word)| word));
    status::configure(arguments.quiet, arguments.color);

    execute(arguments.command).unwrap_or_else(|error| {
        status::error(&error);
        ExitCode::from(ERROR)
    })
}

fn execute(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::New(new) => new.execute(),
        Command::Run(run) => run.execute(),
        Command::Exercise(exercise) => exercise.execute(),
        Command::Docs(docs) => docs.execute(),
        Command::Diff(diff) => diff.execute(),
        Command::Package(package) => package.execute(),
        Command::Port(port) => port.execute(),
        Command::Openapi(openapi) => openapi.execute(),
    }
}
