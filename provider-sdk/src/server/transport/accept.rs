//! The loop that gives each connection a task.

use std::time::Duration;

use tokio::io::BufReader;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::grpc::GrpcService;
use super::listener::{Connection, Listener};

/// As long as Terraform waits for a plugin to start.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(60);

/// Serves each connection with the result of `service`, until `stop` completes. Returns the
/// connections that are still open, which close when they are dropped.
pub(super) async fn until(
    stop: impl Future,
    listener: Listener,
    tls: Option<TlsAcceptor>,
    service: impl Fn() -> GrpcService,
) -> JoinSet<()> {
    let mut connections = JoinSet::new();
    let accept = async {
        loop {
            match listener.accept().await {
                Ok(connection) => {
                    while connections.try_join_next().is_some() {}
                    connections.spawn(serve(connection, tls.clone(), service()));
                }
                Err(error) => {
                    tracing::warn!(%error, "Could not accept a connection");
                    // A shortage of file descriptors passes; retrying at once would only spin.
                    sleep(Duration::from_millis(50)).await;
                }
            }
        }
    };
    tokio::select! {
        _ = stop => {}
        _ = accept => {}
    }
    connections
}

async fn serve(mut connection: Connection, tls: Option<TlsAcceptor>, service: GrpcService) {
    if let Some(tls) = tls {
        // rustls alone would read 4 KiB at a time.
        let buffered = BufReader::with_capacity(32 << 10, connection);
        let handshake = timeout(HANDSHAKE_TIMEOUT, tls.accept(buffered)).await;
        match handshake.unwrap_or_else(|elapsed| Err(elapsed.into())) {
            Ok(secured) => connection = Box::new(secured),
            Err(error) => return tracing::warn!(%error, "Refused a connection"),
        }
    }
    // Terraform opens connections only to drop them, so an error here is no news.
    if let Err(error) = service.serve(connection).await {
        tracing::trace!(%error, "A connection broke off");
    }
}
