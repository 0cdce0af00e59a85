//! Mutual TLS that admits one client: the holder of the certificate that Terraform handed over.

use std::error::Error;
use std::sync::Arc;

use p521::ecdsa::signature::Verifier;
use p521::ecdsa::{Signature, VerifyingKey};
use rcgen::{CertificateParams, KeyPair};
use rustls::client::danger::HandshakeSignatureValid;
use rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{
    AlgorithmIdentifier, CertificateDer, InvalidSignature, PrivatePkcs8KeyDer,
    SignatureVerificationAlgorithm, UnixTime, alg_id,
};
use rustls::server::NoServerSessionStorage;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, ServerConfig, SignatureScheme,
};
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
        // Terraform 0.12 knows neither Ed25519 nor TLS 1.3, and P-384 would add 2 ms to a launch.
        let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
        let own = CertificateParams::new(["localhost".to_owned()])?.self_signed(&key)?;
        let certificate = CertificateDer::from(own);
        let key = PrivatePkcs8KeyDer::from(key.serialize_der());

        let provider = crypto_provider();
        let built_in = provider.signature_verification_algorithms;
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(Arc::new(OnlyClient { certificate: client, built_in }))
            .with_single_cert(vec![certificate.clone()], key.into())?;
        config.alpn_protocols = vec![b"h2".to_vec()];
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        Ok(Self { acceptor: Arc::new(config).into(), certificate })
    }
}

/// Uses ring, because aws-lc spends some 60 ms gathering entropy at each launch. It is never made
/// the process's default, which is for the author's HTTP client to choose.
#[allow(deprecated, reason = "post-quantum key exchange adds nothing within one machine")]
pub(super) fn crypto_provider() -> Arc<CryptoProvider> {
    Arc::new(crypto::ring::default_provider())
}

/// Compares certificates byte by byte. Terraform's is a CA's, which path validation would refuse.
#[derive(Debug)]
struct OnlyClient {
    certificate: CertificateDer<'static>,
    built_in: WebPkiSupportedAlgorithms,
}

impl OnlyClient {
    fn algorithms(&self, signed: &DigitallySignedStruct) -> &WebPkiSupportedAlgorithms {
        if signed.scheme == P521_SCHEME { &P521_ALGORITHMS } else { &self.built_in }
    }
}

impl ClientCertVerifier for OnlyClient {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        presented: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _now: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        if *presented == self.certificate {
            Ok(ClientCertVerified::assertion())
        } else {
            Err(CertificateError::UnknownIssuer.into())
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signed, self.algorithms(signed))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signed, self.algorithms(signed))
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        [vec![P521_SCHEME], self.built_in.supported_schemes()].concat()
    }
}

const P521_SCHEME: SignatureScheme = SignatureScheme::ECDSA_NISTP521_SHA512;

static P521_ALGORITHMS: WebPkiSupportedAlgorithms =
    WebPkiSupportedAlgorithms { all: &[&P521], mapping: &[(P521_SCHEME, &[&P521])] };

/// The curve of Terraform's key, which ring lacks.
#[derive(Debug)]
struct P521;

impl SignatureVerificationAlgorithm for P521 {
    fn verify_signature(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        VerifyingKey::from_sec1_bytes(public_key)
            .and_then(|key| key.verify(message, &Signature::from_der(signature)?))
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_SHA512
    }
}
