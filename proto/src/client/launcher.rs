//! From a command to a plugin that takes calls.

use std::process::Command;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tokio::time::{sleep, timeout};

use super::connection::Connection;
use super::output::{Listener, Output, Transcript};
use super::process::Process;
use super::{Error, Plugin};
use crate::COOKIE;
use crate::tls::self_signed;

/// How long a program that has failed to start may take to say why.
const TIME_TO_EXPLAIN: Duration = Duration::from_millis(250);

/// Starts a provider's binary.
#[must_use]
pub struct Launcher {
    command: Command,
    timeout: Duration,
    listener: Listener,
    protocols: &'static str,
}

impl Launcher {
    /// Keeps the command's environment, directory and standard input, and adds only the variables
    /// of the handshake.
    pub fn new(command: Command) -> Self {
        let timeout = Duration::from_secs(60);
        Self { command, timeout, listener: Box::new(|_| {}), protocols: "5,6" }
    }

    /// Asks for protocol 5. A plugin that lacks it still answers with 6.
    pub fn prefer_protocol_5(self) -> Self {
        Self { protocols: "5", ..self }
    }

    /// Sets how long the plugin may take to start. The default is Terraform's: 60 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Has `listener` called, on some thread, with each line that the plugin writes.
    pub fn on_output(self, listener: impl Fn(Output<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Box::new(listener), ..self }
    }

    /// Starts the process and connects to it.
    ///
    /// # Errors
    /// Always [`Error::Ended`]: no process is left.
    pub async fn launch(self) -> Result<Plugin, Error> {
        let Self { mut command, timeout: limit, listener, protocols } = self;
        let (certificate, key) = self_signed().map_err(not_started)?;
        let body = STANDARD.encode(&certificate);
        let pem = format!("-----BEGIN CERTIFICATE-----\n{body}\n-----END CERTIFICATE-----\n");
        command
            .env("TF_PLUGIN_MAGIC_COOKIE", COOKIE)
            .env("PLUGIN_PROTOCOL_VERSIONS", protocols)
            .env("PLUGIN_MIN_PORT", "10000")
            .env("PLUGIN_MAX_PORT", "25000")
            .env("PLUGIN_CLIENT_CERT", pem)
            .env_remove("PLUGIN_MULTIPLEX_GRPC")
            .env_remove("PLUGIN_UNIX_SOCKET_GROUP");
        let (process, first_line) =
            Process::spawn(command, Transcript::new(listener)).await.map_err(not_started)?;

        let connect = async {
            // Its first line may still be on its way when it has exited.
            let gone = async {
                process.exit().await;
                sleep(TIME_TO_EXPLAIN).await;
            };
            let handshake = tokio::select! {
                biased;
                Ok(handshake) = first_line => handshake?,
                () = gone => return Err("ended before it was ready".to_owned()),
            };
            let protocol = handshake.protocol;
            let connection = Connection::open(handshake, certificate, key).await;
            Ok((protocol, connection.map_err(|error| format!("could not be reached: {error}"))?))
        };
        match timeout(limit, connect).await {
            Ok(Ok((protocol, connection))) => Ok(Plugin::new(process, connection, protocol)),
            Ok(Err(reason)) => Err(process.give_up(&reason, TIME_TO_EXPLAIN).await),
            Err(_) => {
                let reason = format!("was not ready after {limit:?}");
                Err(process.give_up(&reason, Duration::ZERO).await)
            }
        }
    }
}

fn not_started(error: impl std::fmt::Display) -> Error {
    Error::Ended { reason: format!("could not be started: {error}"), last_words: String::new() }
}
