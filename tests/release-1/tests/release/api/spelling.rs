//! Gives a signature one spelling, whatever its file imports and its parameters are called.

use std::collections::BTreeMap;

use quote::{ToTokens, format_ident};
use syn::visit_mut::{self, VisitMut};
use syn::{PathSegment, parse_quote};

use super::modules::{Crate, FullPath};

/// Stands for a type or a trait that users cannot name.
pub const PRIVATE: &str = "PRIVATE";

/// Rewrites the paths of an item in `module`.
pub struct Speller<'a> {
    pub source: &'a Crate,
    pub module: &'a [String],
    /// What to call each of the crate's items, by where it is defined.
    pub names: &'a BTreeMap<FullPath, String>,
}

impl Speller<'_> {
    /// The item's public name, and then what the path names in it, as in `Model::Input`.
    fn public_spelling(&self, target: &[String]) -> Vec<String> {
        for length in 1..=target.len() {
            if let Some(name) = self.names.get(&target[..length]) {
                return [name].into_iter().chain(&target[length..]).cloned().collect();
            }
        }
        vec![PRIVATE.to_owned()]
    }
}

impl VisitMut for Speller<'_> {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        let written: Vec<String> =
            path.segments.iter().map(|part| part.ident.to_string()).collect();
        let target = self.source.resolve(self.module, &written);
        let spelling = match target[0].as_str() {
            "crate" => self.public_spelling(&target),
            "std" | "core" => target[1..].to_vec(),
            _ => target,
        };
        if spelling != written {
            let arguments = path.segments.last().unwrap().arguments.clone();
            let segment = |name| PathSegment::from(format_ident!("{name}"));
            path.segments = spelling.iter().map(segment).collect();
            path.segments.last_mut().unwrap().arguments = arguments;
        }
    }

    fn visit_fn_arg_mut(&mut self, parameter: &mut syn::FnArg) {
        if let syn::FnArg::Typed(parameter) = parameter {
            *parameter.pat = parse_quote!(_);
        }
        visit_mut::visit_fn_arg_mut(self, parameter);
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_block_mut(&mut self, _: &mut syn::Block) {}

    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}

    fn visit_visibility_mut(&mut self, _: &mut syn::Visibility) {}
}

/// The tokens on one line, spaced about as rustfmt would.
pub fn line(tokens: &impl ToTokens) -> String {
    const TIGHTENINGS: &[(&str, &str)] = &[
        (" :: ", "::"),
        (" :", ":"),
        (" ,", ","),
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        ("& ", "&"),
        ("? ", "?"),
        (" (", "("),
        (",)", ")"),
        (",>", ">"),
        ("(mut self", "(self"),
        ("_: ", ""),
    ];
    let mut text = tokens.to_token_stream().to_string();
    for (loose, tight) in TIGHTENINGS {
        text = text.replace(loose, tight);
    }
    text.trim_end_matches(',').to_owned()
}
