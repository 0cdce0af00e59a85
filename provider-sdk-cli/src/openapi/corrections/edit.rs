//! Corrections of words and types.

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::port::model::{Type, Wrapper};

/// Changes a list of words: those of a field, of a struct or of its routes.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WordsEdit {
    /// In place of all that were guessed.
    words: Option<Vec<String>>,
    add: Vec<String>,
    remove: Vec<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FieldEdit {
    pub name: Option<String>,
    pub leave_out: bool,
    /// Rust's, with `_` for the struct or the enum that is generated.
    #[serde(rename = "type")]
    pub ty: Option<String>,
    /// An expression for the example, in Terraform's language.
    pub example: Option<String>,
    words: Option<Vec<String>>,
    add: Vec<String>,
    remove: Vec<String>,
}

/// A word without its arguments.
pub fn head(word: &str) -> &str {
    word.trim().split(['(', ' ', '=']).next().unwrap_or_default()
}

impl WordsEdit {
    pub(super) fn check(&self) -> Result<()> {
        for word in self.stated().chain(&self.remove) {
            let is_name =
                head(word).chars().all(|c| c.is_ascii_lowercase() || "_0123456789".contains(c));
            ensure!(
                is_name && !head(word).is_empty(),
                "{word:?} is no word: write one in each string, as in [\"optional\", \"default = 3\"]"
            );
        }
        Ok(())
    }

    fn stated(&self) -> impl Iterator<Item = &String> {
        self.words.iter().flatten().chain(&self.add)
    }

    /// Whether the author has written this word.
    pub fn states(&self, name: &str) -> bool {
        self.stated().any(|word| head(word) == name)
    }

    pub fn apply(&self, words: &mut Vec<String>) {
        if let Some(all) = &self.words {
            words.clone_from(all);
        }
        words.retain(|word| !self.remove.iter().any(|it| it == word || it == head(word)));
        words.retain(|word| !self.add.iter().any(|added| supersedes(added, word)));
        words.extend(self.add.iter().cloned());
    }
}

/// Whether `added` takes the place of `word`, because the two cannot stand together.
fn supersedes(added: &str, word: &str) -> bool {
    match (head(added), head(word)) {
        _ if added == word => true,
        ("default" | "default_with" | "default_from", other) => {
            matches!(other, "optional" | "computed" | "stable" | "default")
        }
        ("optional" | "computed", "default") | ("depends_on", "stable") => true,
        ("create_only" | "replace_if", "replace") => true,
        ("api", "api") => {
            let places = ["api =", "api=", "read", "write", "skip"];
            let is_place = |word: &str| places.iter().any(|place| word.contains(place));
            is_place(added) && is_place(word)
        }
        ("validate" | "each" | "keys" | "plan" | "import_id", _) => false,
        (added, word) => added == word,
    }
}

impl FieldEdit {
    pub(super) fn check(&self) -> Result<()> {
        if let Some(ty) = &self.ty {
            let is_closed = ty.matches('<').count() == ty.matches('>').count();
            ensure!(is_closed && !ty.trim().is_empty(), "{ty:?} is no Rust type");
        }
        self.words_edit().check()
    }

    pub fn words_edit(&self) -> WordsEdit {
        WordsEdit { words: self.words.clone(), add: self.add.clone(), remove: self.remove.clone() }
    }

    /// The corrected type, if there is one. `guessed` gives what `_` stands for.
    pub fn corrected_type(&self, guessed: &Type) -> Option<Type> {
        Some(parse_type(self.ty.as_ref()?, guessed))
    }
}

const WRAPPERS: [(&str, Wrapper); 6] = [
    ("Option<", Wrapper::Option),
    ("Box<", Wrapper::Box),
    ("WriteOnly<", Wrapper::WriteOnly),
    ("Vec<", Wrapper::Vec),
    ("Set<", Wrapper::Set),
    ("BTreeMap<String, ", Wrapper::Map),
];

fn parse_type(text: &str, guessed: &Type) -> Type {
    let text = text.trim();
    for (opening, wrapper) in WRAPPERS {
        let inner = text.strip_prefix(opening.trim()).and_then(|rest| rest.strip_suffix('>'));
        if let Some(inner) = inner {
            return parse_type(inner, guessed).inside(wrapper);
        }
    }
    match (text, guessed) {
        ("_", Type::Wrapped(_, inner)) => parse_type(text, inner),
        ("_", innermost) => innermost.clone(),
        ("String", _) => Type::String,
        ("bool", _) => Type::Bool,
        _ => Type::Named(text.to_owned()),
    }
}

/// A type as a correction would give it.
pub fn type_text(ty: &Type) -> String {
    match ty {
        Type::Wrapped(wrapper, inner) => {
            let opening = WRAPPERS.iter().find(|(_, it)| it == wrapper).map_or("", |(it, _)| it);
            format!("{opening}{}>", type_text(inner))
        }
        Type::String => "String".into(),
        Type::Bool => "bool".into(),
        Type::Named(name) => name.clone(),
        _ => "_".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_added_word_takes_the_place_of_those_that_it_contradicts() {
        let edited = |edit: &str| {
            let mut words =
                ["optional", "computed", "replace", "api = \"a\""].map(String::from).into();
            toml::from_str::<WordsEdit>(edit).unwrap().apply(&mut words);
            words.join(", ")
        };
        assert_eq!(edited("add = ['default = 1']"), "replace, api = \"a\", default = 1");
        assert_eq!(
            edited("add = ['create_only', 'api(skip)']"),
            "optional, computed, create_only, api(skip)"
        );
        assert_eq!(edited("remove = ['api', 'computed']\nadd = ['key']"), "optional, replace, key");
        assert_eq!(edited("words = ['key']"), "key");
    }

    #[test]
    fn a_type_is_read_as_it_is_shown() {
        let guessed = Type::Struct(7).inside(Wrapper::Vec);
        for text in ["Option<Set<_>>", "BTreeMap<String, u8>", "WriteOnly<String>"] {
            assert_eq!(type_text(&parse_type(text, &guessed)), text);
        }
        assert!(parse_type("Set<_>", &guessed) == Type::Struct(7).inside(Wrapper::Set));
    }
}
