//! A bare gRPC client, for what Terraform cannot be made to send, or only slowly.

use bytes::{Buf, BufMut, Bytes, BytesMut};
use prost::Message;
use provider_sdk::DebugServer;
use provider_sdk::value::{Type, Value};
use provider_sdk_proto::tfplugin6::DynamicValue;
use tokio::io::{AsyncRead, AsyncWrite};

/// One connection, and so one instance of a debug server's provider. Its methods panic on failure.
#[derive(Clone)]
pub struct Client {
    sender: h2::client::SendRequest<Bytes>,
    protocol: u8,
}

/// The messages of one answer. Dropping it cancels the call.
pub struct Events {
    body: h2::RecvStream,
    buffer: BytesMut,
}

impl Client {
    /// Connects to a provider that runs in this process.
    pub async fn attach(server: &DebugServer) -> Self {
        let reattach: serde_json::Value = serde_json::from_str(&server.reattach()).unwrap();
        let socket = reattach["Addr"]["String"].as_str().unwrap();
        let protocol = reattach["ProtocolVersion"].to_string().parse().unwrap();
        Self::over(tokio::net::UnixStream::connect(socket).await.unwrap(), protocol).await
    }

    /// Speaks `protocol` over any stream.
    pub async fn over(
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        protocol: u8,
    ) -> Self {
        let mut settings = h2::client::Builder::new();
        settings.initial_window_size(1 << 20).initial_connection_window_size(1 << 24);
        let (sender, connection) = settings.handshake(stream).await.unwrap();
        tokio::spawn(connection);
        Self { sender, protocol }
    }

    /// Makes a call that has one answer.
    pub async fn call<R: Message + Default>(&self, method: &str, request: &impl Message) -> R {
        let mut events = self.start(method, &request.encode_to_vec()).await;
        let answer = events.next().await.unwrap_or_else(|| panic!("{method} gave no answer"));
        assert!(events.next::<R>().await.is_none(), "{method} answered twice");
        answer
    }

    /// Starts a call with any bytes as its request.
    pub async fn start(&self, method: &str, request: &[u8]) -> Events {
        let uri = format!("http://localhost/tfplugin{}.Provider/{method}", self.protocol);
        let head = http::Request::post(uri)
            .header("content-type", "application/grpc")
            .header("te", "trailers");
        let mut sender = self.sender.clone().ready().await.unwrap();
        let (response, mut body) = sender.send_request(head.body(()).unwrap(), false).unwrap();
        let mut frame = BytesMut::with_capacity(5 + request.len());
        frame.put_u8(0);
        frame.put_u32(request.len().try_into().unwrap());
        frame.put_slice(request);
        body.send_data(frame.freeze(), true).unwrap();
        Events { body: response.await.unwrap().into_body(), buffer: BytesMut::new() }
    }
}

impl Events {
    /// The next message, or `None` at the end.
    pub async fn next<R: Message + Default>(&mut self) -> Option<R> {
        loop {
            if let Some(mut length) = self.buffer.get(1..5) {
                let end = 5 + length.get_u32() as usize;
                if self.buffer.len() >= end {
                    return Some(R::decode(self.buffer.split_to(end).freeze().slice(5..)).unwrap());
                }
            }
            let chunk = self.body.data().await?.unwrap();
            self.body.flow_control().release_capacity(chunk.len()).unwrap();
            self.buffer.put(chunk);
        }
    }
}

/// A value as a request holds it.
pub fn pack(value: &Value, ty: &Type) -> Option<DynamicValue> {
    Some(DynamicValue { msgpack: value.to_msgpack(ty).unwrap().into(), json: Bytes::new() })
}

/// The value in an answer.
pub fn unpack(value: Option<&DynamicValue>, ty: &Type) -> Value {
    value.map_or(Value::Null, |value| Value::from_msgpack(&value.msgpack, ty).unwrap())
}
