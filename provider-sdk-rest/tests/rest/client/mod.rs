//! The client by itself, outside any provider.

mod auth;
mod errors;
mod paging;
mod polling;
mod retries;
mod safety;
mod settings;

use std::fmt::Debug;
use std::time::Duration;

use provider_sdk::Result;
use provider_sdk_rest::{Client, ClientBuilder};

use crate::server::Mock;

/// A client that is quick to retry.
fn builder(mock: &Mock) -> ClientBuilder {
    Client::builder(mock.url()).backoff(Duration::from_millis(1), Duration::from_millis(4))
}

fn client(mock: &Mock) -> Client {
    builder(mock).build().unwrap()
}

/// The message of an error that has `text` in it.
#[track_caller]
fn fails<T: Debug>(outcome: Result<T>, text: &str) -> String {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(text), "{text:?} is not in {message:?}");
    message
}
