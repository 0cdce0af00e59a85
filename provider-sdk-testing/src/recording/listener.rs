//! The loopback port at which providers reach a recording.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Mutex, Weak};
use std::thread;
use std::time::Duration;

use super::deck::Deck;
use super::lock;
use super::message::{Caller, Reply};

/// A provider writes its whole message at once.
const PATIENCE: Duration = Duration::from_secs(30);

/// Takes one message on each connection, and answers it, for as long as its deck lives.
pub(super) struct Listener {
    address: SocketAddr,
    /// Tells this test's providers from anything else that connects.
    key: String,
}

impl Listener {
    pub(super) fn start(deck: Weak<Mutex<Deck>>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?;
        let key: String = (0..24).map(|_| fastrand::alphanumeric()).collect();
        let expected_key = key.clone();
        thread::Builder::new()
            .name("recording".into())
            .spawn(move || serve(&listener, &expected_key, &deck))?;
        Ok(Self { address, key })
    }

    pub(super) fn port_and_key(&self) -> String {
        format!("{}:{}", self.address.port(), self.key)
    }
}

fn serve(listener: &TcpListener, key: &str, deck: &Weak<Mutex<Deck>>) {
    for stream in listener.incoming() {
        let Some(deck) = deck.upgrade() else { return };
        // A provider that gets no answer fails its call.
        let _ = stream.and_then(|stream| answer(&stream, key, &deck));
    }
}

fn answer(mut stream: &TcpStream, key: &str, deck: &Mutex<Deck>) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let mut lines = BufReader::new(stream).lines();
    let mut next_line = || lines.next().unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()));
    let caller: Caller = serde_json::from_str(&next_line()?)?;
    if caller.key != key {
        return Ok(());
    }
    let reply = match serde_json::from_str(&next_line()?) {
        Ok(message) => lock(deck).hear(caller, message),
        Err(_) => Reply::error("provider-sdk-rest and provider-sdk-testing must be of one release"),
    };
    stream.write_all((serde_json::to_string(&reply)? + "\n").as_bytes())
}

impl Drop for Listener {
    fn drop(&mut self) {
        // Wakes the thread, which then finds that the deck is gone.
        let _ = TcpStream::connect(self.address);
    }
}
