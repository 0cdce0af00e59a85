//! A type that lacks the derive or the impl for the place where it is used.

use provider_sdk::prelude::*;
use provider_sdk_ui::{Color, HoldsComputed, Plain};

fn _is_provider<T: Provider>() {}
fn _is_resource<T: Resource>() {}
fn _is_data_source<T: DataSource>() {}
fn _is_ephemeral<T: Ephemeral>() {}
fn _is_action<T: Action>() {}

fn _derives() {
    _is_provider::<Plain>(); //~
    _is_resource::<Plain>(); //~
    _is_data_source::<Plain>(); //~
    _is_ephemeral::<Plain>(); //~
    _is_action::<Plain>(); //~
}

fn _impls(server: fn() -> Server<()>) {
    let _ = Server::new::<Plain>; //~ //~ Again for its client's type.
    let _ = server().ephemeral::<Plain>(); //~
    let _ = server().action::<Plain>(); //~
    let _ = server().list::<Plain>(); //~ //~
    let _ = server().function::<Plain>(); //~
    let _ = server().provider_meta::<Color>(); //~
}

#[derive(Resource)]
struct Outer {
    inner: HoldsComputed,
    #[tf(computed)]
    id: String,
}

fn _complete(input: OuterInput) -> Outer {
    input.with(OuterComputed { id: String::new() }) //~
}

fn main() {}
