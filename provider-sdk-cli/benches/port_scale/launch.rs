//! Launches a provider and asks for its schema, without TLS and without decoding the answer.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// The time from the launch to the answer's last byte, and the answer's length.
pub fn until_schema(binary: &Path) -> Result<(Duration, usize)> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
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
    let mut settings = h2::client::Builder::new();
    settings.initial_window_size(1 << 26).initial_connection_window_size(1 << 26);
    let stream = tokio::net::UnixStream::connect(socket).await?;
    let (sender, connection) = settings.handshake::<_, &[u8]>(stream).await?;
    tokio::spawn(connection);

    let request = http::Request::post(format!("http://localhost/{method}"))
        .header("content-type", "application/grpc")
        .header("te", "trailers");
    let (response, mut body) = sender.ready().await?.send_request(request.body(())?, false)?;
    body.send_data(&[0; 5], true)?;
    let (mut answer, mut length) = (response.await?.into_body(), 0);
    while let Some(chunk) = answer.data().await {
        length += chunk?.len();
    }
    match answer.trailers().await?.as_ref().and_then(|trailers| trailers.get("grpc-status")) {
        Some(status) if status == "0" => Ok(length),
        status => bail!("the call ended with status {status:?}"),
    }
}
