//! The listing itself: what breaks users takes a line away, and nothing else does.

use std::collections::BTreeSet;

const RELEASED: &str = "
    mod inner {
        use std::fmt::Display;
        #[derive(Clone, Debug)] pub struct Open { pub a: u8 }
        #[non_exhaustive] pub struct Growing<T> { pub b: T }
        pub enum Closed { A(u8), B }
        #[non_exhaustive] pub enum Kind { C }
        pub trait Hooks: Sized { type Client: Send; fn required(&self); fn provided(&self) {} }
        pub trait Unnameable {}
        impl<T: Clone> Growing<T> { pub const fn get(&self, text: impl Display) -> u8 { 0 } }
        impl<T: Send> Hooks for Vec<T> { type Client = (); }
        impl Iterator for Open { type Item = u16; }
        pub fn sealed(mut value: impl Unnameable) {}
        pub fn client<T: Hooks>() -> <T as Hooks>::Client {}
        pub const LIMIT: usize = 1;
    }
    mod other { pub struct Open; impl Open { pub fn private() {} } }
    pub use inner::{Closed, Growing, Hooks, Kind, LIMIT, Open, client, sealed};
    pub mod prelude { pub use crate::Hooks; }";

fn list(source: &str) -> BTreeSet<String> {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("lib.rs"), source).unwrap();
    super::listing::list(directory.path())
}

fn keeps_every_line(old: &str, new: &str) -> bool {
    assert!(RELEASED.contains(old), "{old}");
    list(RELEASED).is_subset(&list(&RELEASED.replace(old, new)))
}

#[test]
fn each_kind_of_break_takes_a_line_away() {
    for (old, new) in [
        ("LIMIT, ", ""),
        ("pub use crate::Hooks;", ""),
        ("pub mod prelude", "#[doc(hidden)] pub mod prelude"),
        ("pub mod prelude", "#[cfg(feature = \"x\")] pub mod prelude"),
        ("mod inner", "#[cfg(unix)] mod inner"),
        ("pub use crate::Hooks;", "pub use elsewhere::Hooks;"),
        ("LIMIT: usize", "LIMIT: u32"),
        ("Clone, Debug", "Debug"),
        ("pub a: u8", "a: u8"),
        ("pub a: u8", "pub a: u16"),
        ("pub a: u8", "pub a: u8, pub c: u8"),
        ("pub a: u8", "pub a: u8, c: u8"),
        ("pub struct Open {", "#[non_exhaustive] pub struct Open {"),
        ("struct Growing<T>", "struct Growing<T: Copy>"),
        ("A(u8), B", "A(u8), B, D"),
        ("A(u8)", "A(u8, u8)"),
        ("{ C }", "{ D }"),
        ("Hooks: Sized", "Hooks: Sized + Send"),
        ("Client: Send", "Client: Send + Sync"),
        ("fn required(&self);", "fn required(&self); fn more();"),
        ("fn provided(&self) {}", "fn provided(&self);"),
        ("fn provided(&self) {}", ""),
        ("impl<T: Clone>", "impl<T: Copy>"),
        ("Growing<T> { pub const", "Growing<T> where T: Send { pub const"),
        ("pub const fn", "pub fn"),
        ("pub const fn", "pub(crate) const fn"),
        ("get(&self", "get(&mut self"),
        ("Hooks>::Client", "Hooks>::Other"),
        ("-> u8", "-> u16"),
        ("use std::fmt::Display", "use elsewhere::Display"),
        ("for Vec<T>", "for Box<T>"),
        ("impl<T: Send>", "impl<T: Send + Sync>"),
        ("Item = u16", "Item = u32"),
    ] {
        assert!(!keeps_every_line(old, new), "`{old}` to `{new}` went unseen");
    }
}

#[test]
fn private_changes_and_safe_additions_take_none() {
    for (old, new) in [
        ("inner", "moved"),
        ("Unnameable", "Renamed"),
        ("pub fn private() {}", ""),
        ("impl Display", "impl std::fmt::Display"),
        ("text:", "mut message:"),
        ("mut value", "value"),
        ("#[derive(Clone, Debug)]", "impl std::fmt::Debug for Open {} #[derive(Clone, Copy)]"),
        ("pub b: T", "pub b: T, pub c: u8, d: u8"),
        ("{ C }", "{ C, D }"),
        ("fn provided(&self) {}", "fn provided(&self) {} fn more() {}"),
        ("pub use crate::Hooks;", "pub use super::inner::{Hooks, Open};"),
    ] {
        assert!(keeps_every_line(old, new), "`{old}` to `{new}` counted as a break");
    }
}
