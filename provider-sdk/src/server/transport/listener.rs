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

    /// Listens on a new socket in `directory`, which is removed with the listener.
    #[cfg(unix)]
    pub(super) fn unix(directory: &std::path::Path) -> io::Result<Self> {
        let socket = unix::PrivateSocket::bind(directory).map_err(|error| {
            let advice = "Set TMPDIR to a writable directory with a short, plain path";
            let message = format!("cannot create a socket in {directory:?}: {error}. {advice}");
            io::Error::new(error.kind(), message)
        })?;
        let endpoint = Endpoint { network: "unix", address: socket.path.0.clone() };
        Ok(Self { socket: Socket::Unix(socket), endpoint })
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
            Socket::Unix(socket) => {
                let (stream, _) = socket.listener.accept().await?;
                Ok(Box::new(super::unix_stream::UnixStream::new(stream)?))
            }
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
    use std::fs::{self, Permissions};
    use std::io;
    use std::os::unix::fs::PermissionsExt;
    use std::path::{self, Path};

    use tokio::net::{UnixListener, UnixSocket};

    use crate::server::log;

    /// A socket that only this user can connect to.
    pub(super) struct PrivateSocket {
        pub(super) listener: UnixListener,
        pub(super) path: RemovedOnDrop,
    }

    impl PrivateSocket {
        pub(super) fn bind(directory: &Path) -> io::Result<Self> {
            // The name is short because the whole path must fit in about 100 bytes.
            let path = path::absolute(directory)?.join(format!("tf-{:.13}", log::request_id()));
            let path =
                path.to_str().filter(|path| !path.contains(['|', '\n'])).ok_or_else(|| {
                    io::Error::other("Terraform needs a path in UTF-8, without `|` or a line break")
                })?;
            let socket = UnixSocket::new_stream()?;
            socket.bind(path)?;
            let path = RemovedOnDrop(path.to_owned());
            // Nobody can connect before `listen`, so the socket is never open to others.
            fs::set_permissions(&path.0, Permissions::from_mode(0o600))?;
            Ok(Self { listener: socket.listen(1024)?, path })
        }
    }

    pub(super) struct RemovedOnDrop(pub(super) String);

    impl Drop for RemovedOnDrop {
        fn drop(&mut self) {
            let _ = fs::remove_file(&self.0);
        }
    }
}
