//! Puts the guesses into the file, and leaves each line that the author wrote as it is.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::{Corrections, VERSION};
use crate::openapi::read::path;

/// Starts each line that is the tool's.
const GUESS: &str = "#~";

const INTRODUCTION: &str = "\
# Corrections for `cargo provider openapi`. Run it again after each change.
#
# A line that starts with `#~` shows a guess, and every run writes it anew. To correct it, remove
# the `#~` and change the value. All other lines are yours, and stay. That includes each `name`, so
# that a newer description renames nothing.";

/// The flags that the file remembers, so that a later run needs none.
pub struct Flags {
    pub name: String,
    pub namespace: String,
    pub only: Vec<String>,
}

/// What the tool has guessed for one table.
pub struct Guesses {
    /// `provider`, `resources` or `data_sources`.
    pub kind: &'static str,
    /// Empty for the provider.
    pub path: String,
    pub name: String,
    pub lines: Vec<String>,
}

/// A string of TOML on one line.
pub fn quote(text: &str) -> String {
    // Such a string's backslashes and double quotes need no escape.
    if text.contains(['"', '\\']) && !text.contains(|c: char| c == '\'' || c.is_control()) {
        return format!("'{text}'");
    }
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

pub fn list(texts: &[String]) -> String {
    format!("[{}]", texts.iter().map(|text| quote(text)).collect::<Vec<_>>().join(", "))
}

pub fn key(text: &str) -> String {
    let is_bare = text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare && !text.is_empty() { text.to_owned() } else { quote(text) }
}

impl Corrections {
    /// The file's new text.
    pub fn rewritten(&self, flags: &Flags, all: &[Guesses]) -> Result<String> {
        let mut pending: BTreeMap<_, _> =
            all.iter().map(|it| ((it.kind.to_owned(), path::shape(&it.path)), it)).collect();
        let mut lines = Vec::new();
        for line in self.with_flags(flags).lines() {
            if line.trim_start().starts_with(GUESS) {
                continue;
            }
            lines.push(line.to_owned());
            let Some((kind, path)) = header(line) else { continue };
            if let Some(guesses) = pending.remove(&(kind.clone(), path::shape(&path))) {
                let tables = if kind == "resources" { &self.resources } else { &self.data_sources };
                let is_named = tables.get(&path).is_none_or(|table| table.name.is_some());
                lines.extend(guesses.lines.iter().map(|line| format!("{GUESS} {line}")));
                lines.extend((!is_named).then(|| format!("name = {}", quote(&guesses.name))));
            }
        }

        let mut text = lines.join("\n").trim_end().to_owned() + "\n";
        let written: toml::Table = text.parse()?;
        let tables = [("resources", &self.resources), ("data_sources", &self.data_sources)];
        let tables = BTreeMap::from(tables.map(|(kind, tables)| (kind, super::by_shape(tables))));
        for guesses in all {
            let shape = path::shape(&guesses.path);
            // The author may have written a table without its header, with dots or braces.
            let exists = match tables.get(guesses.kind) {
                Some(tables) => tables.contains_key(&shape),
                None => written.contains_key(guesses.kind),
            };
            if !exists {
                text += &guesses.table();
            }
        }
        text.parse::<toml::Table>().context(
            "cannot add to openapi.toml: give each table a header, such as [resources.\"/a/{id}\"]",
        )?;
        Ok(text)
    }

    fn with_flags(&self, Flags { name, namespace, only }: &Flags) -> String {
        let mut text = self.text.clone();
        let mut added = String::new();
        if self.name.is_none() {
            added += &format!("name = {}\n", quote(name));
        }
        if !self.exist() {
            added += &format!("namespace = {}\n", quote(namespace));
        }
        match &self.only {
            _ if only.is_empty() || only == self.only() => {}
            Some(earlier) => text.replace_range(earlier.span(), &list(only)),
            None => added += &format!("only = {}\n", list(only)),
        }
        if !self.exist() {
            return format!("{INTRODUCTION}\nversion = {VERSION}\n{added}");
        }
        let comments = text.split_inclusive('\n').take_while(|line| line.starts_with('#'));
        text.insert_str(comments.map(str::len).sum(), &added);
        text
    }
}

impl Guesses {
    fn table(&self) -> String {
        let header = match self.path.as_str() {
            "" => self.kind.to_owned(),
            path => format!("{}.{}", self.kind, key(path)),
        };
        let guesses: String = self.lines.iter().map(|line| format!("{GUESS} {line}\n")).collect();
        let name = Some(&self.name).filter(|name| !name.is_empty());
        let name = name.map(|name| format!("name = {}\n", quote(name))).unwrap_or_default();
        format!("\n[{header}]\n{guesses}{name}")
    }
}

/// The kind and the path of the table that this line starts. The path of `[provider]` is empty.
fn header(line: &str) -> Option<(String, String)> {
    let parsed: toml::Table = line.trim_start().starts_with('[').then(|| line.parse().ok())??;
    let (kind, tables) = parsed.into_iter().next()?;
    match tables.as_table()?.iter().next() {
        None => Some((kind, String::new())),
        Some((path, table)) => table.as_table()?.is_empty().then(|| (kind, path.clone())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_quoted_on_one_line() {
        let pieces = ["'", "\"", "\\", "\n", "\r", "\u{7f}", "\0", "é", "#", "a", "\t"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let text: String = (0..4).map(|_| random.choice(pieces).unwrap()).collect();
            let line = format!("a = {}", quote(&text));
            assert_eq!(line.lines().count(), 1);
            assert_eq!(line.parse::<toml::Table>().unwrap()["a"].as_str(), Some(&*text));
        }
    }
}
