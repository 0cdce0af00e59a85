//! The surroundings of a probed binary, which hold nothing of the user's.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use tokio::net::TcpSocket;

const DIRECTORY_VARIABLES: [&str; 7] =
    ["HOME", "TMPDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"];
const PROXY_VARIABLES: [&str; 6] =
    ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];

/// Writing logs is much of the work of a Go provider's call.
const LOG_VARIABLES: [&str; 2] = ["TF_LOG_SDK", "TF_LOG_PROVIDER"];

/// An empty directory, and a port that refuses every connection. Both last as long as this.
pub struct Isolation {
    home: TempDir,
    /// It is bound, so that no other program can listen there, and never listens itself.
    proxy: TcpSocket,
}

impl Isolation {
    pub fn new() -> io::Result<Self> {
        let proxy = TcpSocket::new_v4()?;
        proxy.bind(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)))?;
        Ok(Self { home: TempDir::with_prefix("probe")?, proxy })
    }

    /// `binary` must be absolute.
    pub fn command(&self, binary: &Path) -> io::Result<Command> {
        let proxy = format!("http://{}", self.proxy.local_addr()?);
        let mut command = Command::new(binary);
        command.env_clear().current_dir(&self.home).stdin(Stdio::null());
        command.envs(DIRECTORY_VARIABLES.map(|name| (name, self.home.path())));
        command.envs(PROXY_VARIABLES.map(|name| (name, &proxy)));
        command.envs(LOG_VARIABLES.map(|name| (name, "OFF")));
        // Windows has no sockets without it.
        command.envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        Ok(command)
    }
}
