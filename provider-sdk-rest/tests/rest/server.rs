//! An HTTP server on loopback that can misbehave in any way.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use provider_sdk_rest::Url;
use serde_json::Value;

/// Serves until it is dropped.
pub struct Mock {
    address: SocketAddr,
    shared: Arc<Shared>,
}

struct Shared {
    answer: Box<dyn Fn(&Received) -> Answer + Send + Sync>,
    tls: Option<Arc<rustls::ServerConfig>>,
    received: Mutex<Vec<Received>>,
    is_stopped: AtomicBool,
}

#[derive(Clone, Debug)]
pub struct Received {
    /// How many came before it.
    pub index: usize,
    pub at: Instant,
    pub method: String,
    /// The path and the query, as they were sent.
    pub target: String,
    pub headers: HashMap<String, String>,
    pub body: String,
}

#[derive(Clone)]
pub enum Answer {
    Http {
        status: u16,
        headers: Vec<(String, String)>,
        body: String,
    },
    /// Closes the connection.
    HangUp,
    /// Sends these bytes, and then nothing until the client goes.
    Stall(&'static str),
    /// A 200 whose body never ends.
    Flood,
}

pub fn text(status: u16, body: impl Into<String>) -> Answer {
    Answer::Http { status, headers: Vec::new(), body: body.into() }
}

pub fn empty(status: u16) -> Answer {
    text(status, "")
}

pub fn json(status: u16, body: Value) -> Answer {
    text(status, body.to_string()).header("Content-Type", "application/json")
}

pub fn html(status: u16) -> Answer {
    text(status, "<head><title>Gateway</title></head>").header("Content-Type", "text/html")
}

impl Answer {
    pub fn header(mut self, name: &str, value: impl ToString) -> Self {
        if let Self::Http { headers, .. } = &mut self {
            headers.push((name.to_owned(), value.to_string()));
        }
        self
    }
}

impl Received {
    pub fn line(&self) -> String {
        format!("{} {}", self.method, self.target)
    }

    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        let url = Url::parse("http://localhost").unwrap().join(&self.target).unwrap();
        url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.parameter(name).map(|value| value.parse().unwrap())
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

impl Mock {
    pub fn new(answer: impl Fn(&Received) -> Answer + Send + Sync + 'static) -> Self {
        Self::start(None, answer)
    }

    /// Gives these answers in turn, and the last one from then on.
    pub fn script(answers: impl Into<Vec<Answer>>) -> Self {
        let answers = answers.into();
        Self::new(move |request| answers[request.index.min(answers.len() - 1)].clone())
    }

    pub fn start(
        tls: Option<rustls::ServerConfig>,
        answer: impl Fn(&Received) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let shared = Arc::new(Shared {
            answer: Box::new(answer),
            tls: tls.map(Arc::new),
            received: Mutex::default(),
            is_stopped: false.into(),
        });
        let mock = Self { address: listener.local_addr().unwrap(), shared: shared.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().map_while(Result::ok) {
                if shared.is_stopped.load(Ordering::SeqCst) {
                    return;
                }
                let shared = shared.clone();
                thread::spawn(move || shared.accept(stream));
            }
        });
        mock
    }

    pub fn url(&self) -> String {
        format!("{}://{}", if self.shared.tls.is_some() { "https" } else { "http" }, self.address)
    }

    pub fn received(&self) -> Vec<Received> {
        self.shared.received.lock().unwrap().clone()
    }

    pub fn lines(&self) -> Vec<String> {
        self.received().iter().map(Received::line).collect()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Ordering::SeqCst);
        // Wakes the thread that accepts.
        let _ = TcpStream::connect(self.address);
    }
}

impl Shared {
    fn accept(&self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let Some(config) = self.tls.clone() else { return self.serve(stream) };
        self.serve(rustls::StreamOwned::new(rustls::ServerConnection::new(config).unwrap(), stream))
    }

    fn serve(&self, stream: impl Read + Write) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let request = self.receive(&mut stream)?;
            let stream = stream.get_mut();
            match (self.answer)(&request) {
                Answer::Http { status, headers, body } => {
                    let headers =
                        headers.iter().map(|(name, value)| format!("{name}: {value}\r\n"));
                    let headers: String = headers.collect();
                    let length = body.len();
                    let head = format!("HTTP/1.1 {status} X\r\n{headers}Content-Length: {length}");
                    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
                }
                Answer::HangUp => return Ok(()),
                Answer::Stall(start) => {
                    stream.write_all(start.as_bytes())?;
                    return io::copy(stream, &mut io::sink()).map(drop);
                }
                Answer::Flood => {
                    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
                    return io::copy(&mut io::repeat(b' '), stream).map(drop);
                }
            }
        }
    }

    fn receive(&self, stream: &mut impl BufRead) -> io::Result<Received> {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            if stream.read_until(b'\n', &mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let mut slots = [httparse::EMPTY_HEADER; 32];
        let mut parsed = httparse::Request::new(&mut slots);
        parsed.parse(&head).unwrap();
        let headers = parsed.headers.iter().map(|header| {
            (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
        });
        let headers: HashMap<_, _> = headers.collect();
        let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
        let mut body = String::new();
        stream.take(length).read_to_string(&mut body)?;

        let mut all = self.received.lock().unwrap();
        let request = Received {
            index: all.len(),
            at: Instant::now(),
            method: parsed.method.unwrap().to_owned(),
            target: parsed.path.unwrap().to_owned(),
            headers,
            body,
        };
        all.push(request.clone());
        Ok(request)
    }
}
