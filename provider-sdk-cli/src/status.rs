//! Progress, warnings and errors on standard error, in cargo's style.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use clap::builder::Styles;

const GREEN: Style = AnsiColor::Green.on_default().bold();
const CYAN: Style = AnsiColor::Cyan.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const RED: Style = AnsiColor::Red.on_default().bold();

pub const HELP: Styles = Styles::styled()
    .header(GREEN)
    .usage(GREEN)
    .literal(CYAN)
    .placeholder(AnsiColor::Cyan.on_default());

static QUIET: AtomicBool = AtomicBool::new(false);

pub fn configure(quiet: bool, color: ColorChoice) {
    QUIET.store(quiet, Ordering::Relaxed);
    match color {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();
}

/// `--quiet` and `--color`, to pass on to cargo.
pub fn cargo_flags() -> impl Iterator<Item = &'static str> {
    let color = match anstream::ColorChoice::global() {
        anstream::ColorChoice::Auto => "--color=auto",
        anstream::ColorChoice::Never => "--color=never",
        _ => "--color=always",
    };
    QUIET.load(Ordering::Relaxed).then_some("--quiet").into_iter().chain([color])
}

/// Prints a line such as `   Compiling thing`.
pub fn progress(verb: &str, message: impl Display) {
    if !QUIET.load(Ordering::Relaxed) {
        print(format_args!("{GREEN}{verb:>12}{GREEN:#} {message}"));
    }
}

pub fn note(message: impl Display) {
    if !QUIET.load(Ordering::Relaxed) {
        print(format_args!("{CYAN}note{CYAN:#}: {message}"));
    }
}

pub fn warning(message: impl Display) {
    print(format_args!("{YELLOW}warning{YELLOW:#}: {message}"));
}

/// Prints what a check found, and what to do about it.
pub fn finding(message: impl Display, fix: impl Display) {
    print(format_args!("{RED}error{RED:#}: {message}\n  {CYAN}help{CYAN:#}: {fix}"));
}

pub fn error(error: &anyhow::Error) {
    print(format_args!("{RED}error{RED:#}: {error}"));
    for cause in error.chain().skip(1) {
        print(format_args!("\nCaused by:\n  {}", cause.to_string().replace('\n', "\n  ")));
    }
}

/// `path` as it is shortest to read from the current directory.
pub fn relative(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(rest) if rest.as_os_str().is_empty() => "the current directory".into(),
        rest => rest.unwrap_or(path).display().to_string(),
    }
}

/// "1 page" or "2 pages".
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn print(line: impl Display) {
    // A closed pipe is no reason to abandon the work half done.
    let _ = writeln!(anstream::stderr(), "{line}");
}
