//! The first line that a plugin prints, such as `1|5|unix|/tmp/plugin123|grpc|MIICM...`.

use std::net::SocketAddr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use rustls::pki_types::CertificateDer;

#[derive(Debug, PartialEq)]
pub(super) struct Handshake {
    pub(super) protocol: u8,
    pub(super) address: Address,
    pub(super) certificate: CertificateDer<'static>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Address {
    #[cfg(unix)]
    Unix(std::path::PathBuf),
    Loopback(SocketAddr),
}

impl Handshake {
    /// An error completes a sentence that starts with the plugin's name.
    pub(super) fn parse(line: &str) -> Result<Self, String> {
        let parts: Vec<&str> = line.trim().split('|').collect();
        let ["1", protocol, network, address, rest @ ..] = parts.as_slice() else {
            return Err("printed something other than a provider's handshake".into());
        };
        let Ok(protocol @ (5 | 6)) = protocol.parse() else {
            return Err(format!("speaks plugin protocol {protocol:.9}, and not 5 or 6"));
        };
        let address = match (*network, address.parse::<SocketAddr>()) {
            #[cfg(unix)]
            ("unix", _) => Address::Unix(address.into()),
            ("tcp", Ok(address)) if address.ip().is_loopback() => Address::Loopback(address),
            _ => return Err("listens neither on a socket file nor on a loopback port".into()),
        };
        let certificate = match rest {
            ["grpc", certificate, ..] => STANDARD_NO_PAD.decode(certificate).unwrap_or_default(),
            _ => Vec::new(),
        };
        if certificate.is_empty() {
            return Err("offers no gRPC with mutual TLS, which keeps other users out".into());
        }
        Ok(Self { protocol, address, certificate: certificate.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_from_windows_is_read() {
        let expected = Handshake {
            protocol: 5,
            address: Address::Loopback(([127, 0, 0, 1], 10000).into()),
            certificate: vec![1, 2].into(),
        };
        assert_eq!(Handshake::parse("1|5|tcp|127.0.0.1:10000|grpc|AQI\r\n"), Ok(expected));
    }

    #[test]
    fn each_fault_is_named() {
        for (line, reason) in [
            ("", "something other"),
            ("Usage: acme [a|b|c|d]", "something other"),
            ("1|4|tcp|127.0.0.1:1|netrpc", "protocol 4,"),
            ("1|6|tcp|0.0.0.0:1|grpc|AQI", "loopback"),
            ("1|6|tcp|127.0.0.1:1|grpc|", "mutual TLS"),
            ("1|6|tcp|127.0.0.1:1|grpc", "mutual TLS"),
            ("1|6|tcp|127.0.0.1:1|grpc|?", "mutual TLS"),
        ] {
            assert!(Handshake::parse(line).unwrap_err().contains(reason), "{line}");
        }
    }
}
