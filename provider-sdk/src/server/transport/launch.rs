//! The life of a provider's process, from the handshake to Shutdown.

use std::env;
use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::pin::Pin;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value;
use tokio::time::timeout;

use super::cookie::has_cookie;
use super::grpc::GrpcService;
use super::listener::{Endpoint, Listener};
use super::server_thread::ServerThread;
use super::signals::{Signal, Signals, orphaned};
use super::tls::Tls;
use super::{accept, debug, stdio};
use crate::server::backend::{Backend, Protocol, Session};
use crate::server::log;

/// How long Terraform has to take the reply to Shutdown and hang up.
const HANG_UP_TIMEOUT: Duration = Duration::from_millis(100);

/// Serves `backend` as this process's provider, and returns when the process should end.
pub(crate) fn serve(backend: Arc<dyn Backend>) -> ExitCode {
    let name = backend.name().to_owned();
    let is_debug = |argument: OsString| argument == "-debug" || argument == "--debug";
    let debugging = env::args_os().skip(1).any(is_debug);
    if !debugging && !has_cookie() {
        eprintln!(
            "This program is a plugin: the provider \"{name}\" for Terraform and OpenTofu, which \
             start it\nwhen a configuration uses it. To run it by hand, as under a debugger, pass \
             -debug."
        );
        return ExitCode::FAILURE;
    }

    log::install(&name);
    let Err(error) = run(backend, debugging) else { return ExitCode::SUCCESS };
    let message = format!("The provider \"{name}\" could not start: {error}");
    eprintln!("{message}");
    if !debugging {
        // Terraform hides stderr, but quotes a line that is no handshake.
        let _ = stdio::write_handshake(&message);
    }
    ExitCode::FAILURE
}

fn run(backend: Arc<dyn Backend>, debugging: bool) -> Result<(), Box<dyn Error>> {
    let server = ServerThread::start(Arc::clone(&backend))?;
    let _entered = server.runtime.enter();
    let serving = if debugging { start_debug(backend)? } else { start_plugin(backend)? };
    // Tokio's own `block_on` would panic under `#[tokio::main]`.
    Ok(pollster::block_on(server.runtime.spawn(serving))?)
}

/// Serves the clients of a listener, until the process should end.
type Serving = Pin<Box<dyn Future<Output = ()> + Send>>;

fn start_plugin(backend: Arc<dyn Backend>) -> Result<Serving, Box<dyn Error>> {
    let signals = Signals::catch()?;
    let orphaned = orphaned();
    let client = env::var_os("PLUGIN_CLIENT_CERT").filter(|pem| !pem.is_empty());
    let tls = client.map(|pem| Tls::admitting(pem.as_encoded_bytes())).transpose()?;
    let listener = Listener::bind()?;
    let wanted = env::var("PLUGIN_PROTOCOL_VERSIONS").unwrap_or_default();
    let protocol = choose_protocol(backend.protocols(), &wanted);
    stdio::write_handshake(&handshake(protocol, &listener.endpoint, tls.as_ref()))?;

    let service = GrpcService::new(&*backend);
    let acceptor = tls.map(|tls| tls.acceptor);
    Ok(Box::pin(async move {
        let end = async {
            tokio::select! {
                () = service.shutdown.notified() => {}
                () = orphaned => {}
                () = outlive(signals, &*service.session) => {}
            }
        };
        let connections = accept::until(end, listener, acceptor, || service.clone()).await;
        let _ =
            tokio::join!(timeout(HANG_UP_TIMEOUT, connections.join_all()), service.session.end());
    }))
}

/// Signals often go to the whole process group. Terraform then stops in good order, and needs the
/// provider to tell it which objects exist. So no signal ends a launched provider.
async fn outlive(mut signals: Signals, session: &dyn Session) {
    loop {
        // After Ctrl-C, it is for Terraform to send StopProvider.
        if signals.next().await == Signal::Terminate {
            session.stop();
        }
    }
}

fn start_debug(backend: Arc<dyn Backend>) -> Result<Serving, Box<dyn Error>> {
    let mut signals = Signals::catch()?;
    let listener = Listener::bind()?;
    let entry = debug::reattach(&*backend, &listener.endpoint);
    let providers: Value = addresses(&*backend).map(|address| (address, entry.clone())).collect();
    // JSON's own escape keeps an apostrophe in a path from ending the shell's quotes.
    let providers = providers.to_string().replace('\'', "\\u0027");
    eprintln!("Serving until Ctrl-C. Export this variable where you run Terraform or OpenTofu:");
    writeln!(io::stdout(), "TF_REATTACH_PROVIDERS='{providers}'")?;
    Ok(Box::pin(async move {
        accept::until(signals.next(), listener, None, || GrpcService::new(&*backend)).await;
    }))
}

/// Each address under which some CLI looks for the provider. OpenTofu completes a source without
/// a host with its own registry, and Terraform 0.12 has `-` for a namespace, which OpenTofu
/// refuses after any host but its own.
fn addresses(backend: &dyn Backend) -> impl Iterator<Item = String> {
    let address = backend.address();
    let opentofu = address.replacen("registry.terraform.io/", "registry.opentofu.org/", 1);
    [address.to_owned(), opentofu, format!("-/{}", backend.name())].into_iter()
}

/// The highest protocol that both sides speak, else our lowest, which Terraform then reports.
pub(super) fn choose_protocol(offered: &[Protocol], wanted: &str) -> Protocol {
    let is_wanted = |&protocol: &Protocol| {
        wanted.split(',').any(|version| version.trim().parse() == Ok(protocol as u8))
    };
    offered.iter().copied().rfind(is_wanted).unwrap_or(offered[0])
}

pub(super) fn handshake(protocol: Protocol, endpoint: &Endpoint, tls: Option<&Tls>) -> String {
    let Endpoint { network, address } = endpoint;
    let certificate = tls.map(|tls| STANDARD_NO_PAD.encode(&tls.certificate)).unwrap_or_default();
    format!("1|{}|{network}|{address}|grpc|{certificate}", protocol as u8)
}
