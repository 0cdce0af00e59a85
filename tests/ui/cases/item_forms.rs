//! Items that a macro cannot take.

use provider_sdk::prelude::*;

#[derive(Object)]
struct Generic<T> { //~
    value: T,
}

#[derive(Object)]
struct Wrapper(String); //~

#[derive(Object)]
enum Never {} //~

#[derive(Resource)]
enum Either { //~
    A,
}

#[derive(Identity)]
struct NoParts {} //~

#[derive(Object)]
enum Pair {
    Both(u8, u8), //~
    One(u8),
}

#[function]
fn generic<T>(_value: T) -> bool { //~
    true
}

#[function]
fn borrows(text: &str) -> bool { //~
    text.is_empty()
}

#[function]
fn pattern((a, b): (u8, u8)) -> u8 { //~
    a + b
}

#[function]
fn silent() {} //~

impl Pair {
    #[function]
    fn method(&self) -> bool { //~
        true
    }
}

#[function]
fn early(#[tf(variadic)] all: Vec<u8>, last: u8) -> bool { //~
    all.contains(&last)
}

fn main() {}
