//! Types that are sound by themselves, for the cases to misuse from another crate.

mod at_build;

use provider_sdk::prelude::*;

#[derive(Object)]
pub struct Plain {
    pub name: String,
}

#[derive(Object)]
pub struct HoldsDynamic {
    pub value: Dynamic,
}

#[derive(Object)]
pub struct HoldsWriteOnly {
    pub password: WriteOnly<String>,
}

#[derive(Object)]
pub struct HoldsComputed {
    #[tf(computed)]
    pub id: String,
}

#[derive(Object)]
pub struct HoldsBlock {
    #[tf(block)]
    pub inner: Plain,
}

#[derive(Object)]
pub struct HoldsEnv {
    #[tf(env = "TOKEN")]
    pub token: String,
}

#[derive(Object)]
pub struct HoldsReplaceIf {
    #[tf(replace_if = |prior, new| new < prior)]
    pub size: u32,
}

#[derive(Object)]
pub struct HoldsCount {
    pub count: u32,
}

#[derive(Object)]
pub enum Color {
    Red,
    Green,
}

#[derive(Object)]
#[tf(sensitive)]
pub enum Secret {
    Heads,
    Tails,
}
