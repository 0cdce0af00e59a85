//! The kit against real Terraform and OpenTofu.

mod cleanup;
mod demo;
mod driver;
mod exerciser;
mod faults;
mod in_process;
#[cfg(unix)]
mod install;
mod json;
mod plans;
mod providers;
mod simulator;
mod steps;

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The message with which `body` panics.
#[track_caller]
fn panic_message<T>(body: impl FnOnce() -> T) -> String {
    let Err(payload) = catch_unwind(AssertUnwindSafe(body)) else { panic!("it did not panic") };
    *payload.downcast::<String>().expect("a formatted message")
}

#[track_caller]
fn assert_contains(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
