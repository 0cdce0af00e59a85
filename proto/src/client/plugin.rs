//! Calls to a plugin that is running.

use std::error::Error as _;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use prost::Message;
use tokio::sync::OnceCell;
use tokio::time::timeout;
use tonic::{Code, Status, Streaming};

use super::connection::Connection;
use super::output::{LONGEST_LINE, Output, Transcript, read_lines};
use super::process::Process;
use super::{Error, protocol5};
use crate::plugin::StdioData;
use crate::plugin::stdio_data::Channel;
use crate::tfplugin6::get_provider_schema;

/// For the answer to Shutdown, and again for the exit. Terraform gives this process two seconds.
const TIME_TO_END: Duration = Duration::from_millis(500);

/// A provider's process. Calls may run at once, and dropping one cancels it.
///
/// Methods and messages are those of protocol 6, whichever protocol the plugin speaks. Dropping
/// the plugin kills the process, and so does the end of this one.
pub struct Plugin {
    process: Process,
    connection: Connection,
    protocol: u8,
    /// Why the process is gone, for all the calls that find it so.
    fate: OnceCell<Error>,
}

/// The messages that answer a streaming RPC. Dropping it cancels the call.
pub struct Events<'a> {
    plugin: &'a Plugin,
    messages: Streaming<Bytes>,
}

impl Plugin {
    pub(super) fn new(process: Process, connection: Connection, protocol: u8) -> Self {
        tokio::spawn(read_printed(connection.clone(), Arc::clone(&process.transcript)));
        Self { process, connection, protocol, fate: OnceCell::new() }
    }

    /// The protocol that the plugin chose: 5 or 6.
    pub fn protocol(&self) -> u8 {
        self.protocol
    }

    /// The ID of the process.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Every schema. An older plugin needs this call before any other.
    pub async fn schema(&self) -> Result<get_provider_schema::Response, Error> {
        let mut answer = self.call("GetProviderSchema", Bytes::new()).await?;
        if self.protocol == 5 {
            answer = protocol5::upgrade(answer)?;
        }
        Ok(Message::decode(answer)?)
    }

    /// [`call`](Self::call) with messages that are not encoded.
    pub async fn request<A: Message + Default>(
        &self,
        method: &str,
        request: &impl Message,
    ) -> Result<A, Error> {
        let answer = self.call(method, request.encode_to_vec().into()).await?;
        Ok(A::decode(answer)?)
    }

    /// Makes a call that has one answer. The answers to `GetProviderSchema` and `GetMetadata` are
    /// in the plugin's own protocol.
    pub async fn call(&self, method: &str, request: Bytes) -> Result<Bytes, Error> {
        let mut events = self.stream(method, request).await?;
        let answer = events.next().await?;
        // Without its end, the stream would be reset. The answer counts even if no end comes.
        let _ = events.messages.message().await;
        answer.ok_or_else(|| Error::Failed("it sent no answer".into()))
    }

    /// Makes a call that is answered with a stream.
    pub async fn stream(&self, method: &str, request: Bytes) -> Result<Events<'_>, Error> {
        let method = if self.protocol == 5 { protocol5::method(method) } else { method };
        let path = format!("/tfplugin{}.Provider/{method}", self.protocol);
        match self.connection.call(&path, request).await {
            Ok(messages) => Ok(Events { plugin: self, messages }),
            Err(status) => Err(self.explain(status).await),
        }
    }

    /// Asks the process to end, and kills it if it has not within a second.
    pub async fn shutdown(&self) {
        // A Go plugin closes the connection instead of answering.
        let request = self.connection.call("/plugin.GRPCController/Shutdown", Bytes::new());
        let _ = timeout(TIME_TO_END, request).await;
        self.connection.close();
        self.process.end(TIME_TO_END).await;
    }

    async fn explain(&self, status: Status) -> Error {
        if status.code() == Code::Unimplemented {
            return Error::Unimplemented;
        }
        // A status that the plugin sent has no source. A dying process closes its socket first.
        if status.source().is_some() && !self.fate.initialized() {
            let _ = timeout(TIME_TO_END, self.process.exit()).await;
        }
        if self.process.status().is_none() && !self.connection.is_closed() {
            return Error::Failed(status.message().to_owned());
        }
        let give_up = || self.process.give_up("stopped answering", TIME_TO_END);
        self.fate.get_or_init(give_up).await.clone()
    }
}

impl Events<'_> {
    /// The next message, or `None` after the last.
    pub async fn next(&mut self) -> Result<Option<Bytes>, Error> {
        match self.messages.message().await {
            Ok(message) => Ok(message),
            Err(status) => Err(self.plugin.explain(status).await),
        }
    }
}

/// After its handshake, a Go plugin prints into pipes of its own, and blocks once they are full.
/// Only this stream empties them.
async fn read_printed(connection: Connection, transcript: Arc<Transcript>) {
    let stream = connection.call("/plugin.GRPCStdio/StreamStdio", Bytes::new()).await;
    let Ok(mut pieces) = stream else { return };
    let pass_on = |text: &[u8]| read_lines(text, |line| transcript.add(Output::Printed(line)));
    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    while let Ok(Some(piece)) = pieces.message().await {
        let piece = StdioData::decode(piece).unwrap_or_default();
        let pending = if piece.channel() == Channel::Stdout { &mut stdout } else { &mut stderr };
        for part in piece.data.split_inclusive(|&byte| byte == b'\n') {
            pending.extend_from_slice(part);
            if part.ends_with(b"\n") || pending.len() >= LONGEST_LINE {
                pass_on(&std::mem::take(pending));
            }
        }
    }
    pass_on(&stdout);
    pass_on(&stderr);
}
