//! Mutual TLS that admits one client: the holder of the certificate that Terraform handed over.

use std::error::Error;
use std::sync::Arc;

use provider_sdk_proto::tls::{OnlyPeer, crypto_provider, self_signed};
use rustls::ServerConfig;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::server::NoServerSessionStorage;
use tokio_rustls::TlsAcceptor;

pub(super) struct Tls {
    pub(super) acceptor: TlsAcceptor,
    /// The server's own certificate, which Terraform learns from the handshake line.
    pub(super) certificate: CertificateDer<'static>,
}

impl Tls {
    pub(super) fn admitting(client_pem: &[u8]) -> Result<Self, Box<dyn Error>> {
        let client = CertificateDer::from_pem_slice(client_pem)
            .map_err(|error| format!("PLUGIN_CLIENT_CERT holds no PEM certificate: {error}"))?;
        let (certificate, key) = self_signed()?;
        let mut config = ServerConfig::builder_with_provider(crypto_provider())
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(OnlyPeer::new(client))
            .with_single_cert(vec![certificate.clone()], key)?;
        config.alpn_protocols = vec![b"h2".to_vec()];
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        Ok(Self { acceptor: Arc::new(config).into(), certificate })
    }
}
