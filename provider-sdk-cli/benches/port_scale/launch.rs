//! Launches a provider and asks for its schema, without TLS and without decoding the answer.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use provider_sdk_proto::BytesCodec;
use tonic::client::Grpc;
use tonic::transport::Endpoint;

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// The time from the launch to the answer's last byte, and the answer's length.
pub fn until_schema(binary: &Path) -> Result<(Duration, usize)> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let sockets = tempfile::tempdir()?;
    let start = Instant::now();
    let mut provider = Command::new(binary)
        .env("TF_PLUGIN_MAGIC_COOKIE", COOKIE)
        .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
        .env("TMPDIR", sockets.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let length = runtime.block_on(ask(&mut provider));
    let time = start.elapsed();
    provider.kill()?;
    provider.wait()?;
    Ok((time, length?))
}

async fn ask(provider: &mut Child) -> Result<usize> {
    let mut handshake = String::new();
    BufReader::new(provider.stdout.as_mut().context("no output")?).read_line(&mut handshake)?;
    let (method, socket) = match handshake.split('|').collect::<Vec<_>>()[..] {
        [_, "5", "unix", socket, ..] => ("tfplugin5.Provider/GetSchema", socket),
        [_, "6", "unix", socket, ..] => ("tfplugin6.Provider/GetProviderSchema", socket),
        _ => bail!("{handshake:?} is no handshake"),
    };
    let channel = Endpoint::from_shared(format!("unix://{socket}"))?
        .initial_stream_window_size(1 << 26)
        .initial_connection_window_size(1 << 26)
        .connect()
        .await?;
    let mut client = Grpc::new(channel).max_decoding_message_size(usize::MAX);
    client.ready().await?;
    let request = tonic::Request::new(Default::default());
    let answer = client.unary(request, format!("/{method}").parse()?, BytesCodec).await?;
    Ok(answer.into_inner().len())
}
