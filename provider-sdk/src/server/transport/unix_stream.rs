//! A Unix socket that wakes its thread only when there is something to do.
//!
//! Tokio's `UnixStream` always asks to be told of room to write, so the server would wake for
//! nothing each time that Terraform reads a reply. This one asks only while a write is waiting.

use std::io::{self, IoSlice, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream as StdUnixStream;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::unix::pipe::{Receiver, Sender};

pub(super) struct UnixStream {
    socket: StdUnixStream,
    /// Tokio's pipes are the types that watch a descriptor in one direction alone.
    reader: Receiver,
    /// Set from a write that found the socket full until that write is done.
    waiting_writer: Option<Sender>,
}

impl UnixStream {
    pub(super) fn new(socket: tokio::net::UnixStream) -> io::Result<Self> {
        let socket = socket.into_std()?;
        let reader = Receiver::from_owned_fd_unchecked(socket.try_clone()?.into())?;
        Ok(Self { socket, reader, waiting_writer: None })
    }
}

impl AsyncRead for UnixStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.reader).poll_read(context, buffer)
    }
}

impl AsyncWrite for UnixStream {
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        loop {
            if let Some(writer) = &mut self.waiting_writer {
                let written = ready!(Pin::new(writer).poll_write_vectored(context, slices));
                self.waiting_writer = None;
                return Poll::Ready(written);
            }
            match self.socket.write_vectored(slices) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    let socket = self.socket.try_clone()?.into();
                    self.waiting_writer = Some(Sender::from_owned_fd_unchecked(socket)?);
                }
                written => return Poll::Ready(written),
            }
        }
    }

    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(self.socket.shutdown(Shutdown::Write))
    }
}
