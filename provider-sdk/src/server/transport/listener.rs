//! Where the server listens: a private Unix socket or, on Windows, a loopback port.

use std::net::Ipv4Addr;
use std::ops::RangeInclusive;
use std::{env, io};

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;

pub(super) trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

/// Boxed, so that TLS and HTTP/2 are compiled once.
pub(super) type Connection = Box<dyn Duplex>;

/// A listener's place, in the terms of Go's `net.Dial`.
#[derive(Clone, Debug)]
pub(super) struct Endpoint {
    pub(super) network: &'static str,
    pub(super) address: String,
}

pub(super) struct Listener {
    socket: Socket,
    pub(super) endpoint: Endpoint,
}

enum Socket {
    #[cfg(unix)]
    Unix(unix::PrivateSocket),
    Tcp(TcpListener),
}

impl Listener {
    /// Listens where Terraform expects it on this system. Must be called inside a Tokio runtime.
    pub(super) fn bind() -> io::Result<Self> {
        #[cfg(unix)]
        if cfg!(unix) {
            // The `if` keeps the code for Windows, below, compiled on every system.
            let chosen = env::var_os("PLUGIN_UNIX_SOCKET_DIR").filter(|path| !path.is_empty());
            return Self::unix(&chosen.map_or_else(env::temp_dir, Into::into));
        }
        let port = |name| env::var(name).ok().and_then(|port| port.parse().ok()).unwrap_or(0);
        Self::tcp(port("PLUGIN_MIN_PORT")..=port("PLUGIN_MAX_PORT"))
    }

    /// Listens in a new directory below `parent`, which is removed with the listener.
    #[cfg(unix)]
    pub(super) fn unix(parent: &std::path::Path) -> io::Result<Self> {
        let (socket, address) = unix::PrivateSocket::bind(parent).map_err(|error| {
            let advice = "Set TMPDIR to a writable directory with a short, plain path";
            let message = format!("cannot create a socket in {parent:?}: {error}. {advice}");
            io::Error::new(error.kind(), message)
        })?;
        Ok(Self { socket: Socket::Unix(socket), endpoint: Endpoint { network: "unix", address } })
    }

    /// Listens on the first free one of `ports`, where 0 stands for any.
    pub(super) fn tcp(ports: RangeInclusive<u16>) -> io::Result<Self> {
        let bind = |port| std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok();
        let listener = ports.clone().find_map(bind).ok_or_else(|| {
            let (first, last) = ports.into_inner();
            io::Error::other(format!("no port from {first} to {last} is free on 127.0.0.1"))
        })?;
        listener.set_nonblocking(true)?;
        let endpoint = Endpoint { network: "tcp", address: listener.local_addr()?.to_string() };
        Ok(Self { socket: Socket::Tcp(TcpListener::from_std(listener)?), endpoint })
    }

    pub(super) async fn accept(&self) -> io::Result<Connection> {
        match &self.socket {
            #[cfg(unix)]
            Socket::Unix(socket) => Ok(Box::new(socket.listener.accept().await?.0)),
            Socket::Tcp(listener) => {
                let (stream, _) = listener.accept().await?;
                stream.set_nodelay(true)?;
                Ok(Box::new(stream))
            }
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, DirBuilder, Permissions};
    use std::io;
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
    use std::path::{self, Path, PathBuf};

    use tokio::net::UnixListener;

    use crate::server::log;

    /// A socket in a directory that only this user can enter, so it is private from the start.
    pub(super) struct PrivateSocket {
        pub(super) listener: UnixListener,
        _directory: Directory,
    }

    impl PrivateSocket {
        /// Gives the socket and its path.
        pub(super) fn bind(parent: &Path) -> io::Result<(Self, String)> {
            // The names are short because the whole path must fit in about 100 bytes.
            let directory = path::absolute(parent)?.join(format!("tf-{:.8}", log::request_id()));
            let path = directory.join("sock");
            let path =
                path.to_str().filter(|path| !path.contains(['|', '\n'])).ok_or_else(|| {
                    io::Error::other("Terraform needs a path in UTF-8, without `|` or a line break")
                })?;
            DirBuilder::new().mode(0o700).create(&directory)?;
            let _directory = Directory(directory);
            let listener = UnixListener::bind(path)?;
            fs::set_permissions(path, Permissions::from_mode(0o600))?;
            Ok((Self { listener, _directory }, path.to_owned()))
        }
    }

    struct Directory(PathBuf);

    impl Drop for Directory {
        fn drop(&mut self) {
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}
