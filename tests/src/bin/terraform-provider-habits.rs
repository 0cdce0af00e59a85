//! A provider with the habits of Rust programs: an async `main`, children, destructors, a blocking
//! client and tasks in the background.

#[cfg(unix)]
fn main() -> std::process::ExitCode {
    provider::main()
}

#[cfg(not(unix))]
fn main() {}

#[cfg(unix)]
mod provider {
    use std::fs::{self, File};
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;
    use std::time::Duration;

    use provider_sdk::prelude::*;
    use provider_sdk::{MaskedWriter, tracing};
    use tokio::process::{Child, Command};

    #[derive(Provider)]
    #[tf(name = "habits")]
    struct Habits {
        client: Option<ClientKind>,
    }

    #[derive(Object, PartialEq)]
    enum ClientKind {
        /// It owns a child, a task with another child, and a file.
        Owning,
        /// Its destructor never returns.
        Stuck,
    }

    struct Client {
        kind: Option<ClientKind>,
        _child: Option<Child>,
    }

    /// A child that inherits stdout and stderr, and lives until the test hangs up on it.
    fn tethered_child() -> Result<Command> {
        let mut command = Command::new("cat");
        command.stdin(OwnedFd::from(UnixStream::connect("tether")?));
        Ok(command)
    }

    impl Configure for Habits {
        type Client = Client;

        async fn configure(req: Setup<Self>) -> Result<Client> {
            let mut child = None;
            if req.input.client == Some(ClientKind::Owning) {
                fs::write("session", "")?;
                child = Some(tethered_child()?.kill_on_drop(true).spawn()?);
                let mut other = tethered_child()?.kill_on_drop(true).spawn()?;
                tokio::spawn(async move { other.wait().await });
            }
            Ok(Client { kind: req.input.client, _child: child })
        }
    }

    impl Drop for Client {
        fn drop(&mut self) {
            match self.kind {
                Some(ClientKind::Owning) => {
                    let log_out = async {
                        tokio::time::sleep(Duration::from_millis(10)).await;
                        fs::remove_file("session")
                    };
                    tokio::runtime::Handle::current().block_on(log_out).unwrap();
                }
                Some(ClientKind::Stuck) => loop {
                    std::thread::park();
                },
                None => {}
            }
        }
    }

    /// What `create` does.
    #[derive(Object)]
    enum Habit {
        Sleep,
        Hang,
        StartDaemon,
        FetchBlocking,
        QuoteSecrets,
        LogLater,
        OverflowStack,
    }

    #[derive(Resource)]
    struct Job {
        #[tf(replace)]
        habit: Habit,
        #[tf(replace, sensitive)]
        url: Option<url::Url>,
        #[tf(replace, sensitive)]
        document: Option<Json<Key>>,
        #[tf(replace, sensitive)]
        tenants: Option<Vec<uuid::Uuid>>,
        #[tf(computed, stable)]
        fetched: Option<String>,
    }

    #[derive(Debug, serde::Serialize, serde::Deserialize)]
    struct Key {
        pin: u8,
        key: String,
    }

    impl Logical for Job {
        type Client = Client;

        async fn create(_: &Client, req: Create<Self>) -> Result<Self> {
            let JobInput { habit, url, document, tenants, .. } = req.input;
            let mut fetched = None;
            match habit {
                Habit::Sleep => tokio::time::sleep(Duration::from_millis(30)).await,
                Habit::Hang => {
                    req.checkpoint.save_known();
                    let _tether = UnixStream::connect("tether")?;
                    std::future::pending::<()>().await;
                }
                Habit::StartDaemon => drop(tethered_child()?.spawn()?),
                Habit::FetchBlocking => {
                    let client = reqwest::blocking::Client::builder().no_proxy().build()?;
                    fetched = Some(client.get(url.clone().ok_or("no URL")?).send()?.text()?);
                }
                Habit::QuoteSecrets => {
                    let url = url.ok_or("no URL")?;
                    let document = document.ok_or("no document")?.0;
                    let quoted = format!(
                        "url {url} password {} json {} debug {document:?} tenant {}",
                        url.password().unwrap_or_default(),
                        serde_json::to_string(&document)?,
                        tenants.unwrap_or_default()[0],
                    );
                    tracing::info!("{quoted}");
                    return Err(quoted.into());
                }
                Habit::LogLater => log_during_the_next_call(url.clone()).await,
                Habit::OverflowStack => fetched = Some(recurse(0).to_string()),
            }
            Ok(Self { habit, url, document, tenants, fetched })
        }
    }

    /// A call with a URL leaves a task behind, which a later call without one sets off and awaits.
    async fn log_during_the_next_call(url: Option<url::Url>) {
        static MEETING: std::sync::LazyLock<tokio::sync::Barrier> =
            std::sync::LazyLock::new(|| tokio::sync::Barrier::new(2));
        match url {
            Some(url) => drop(tokio::spawn(async move {
                MEETING.wait().await;
                tracing::info!("later {url}");
                MEETING.wait().await;
            })),
            None => {
                MEETING.wait().await;
                MEETING.wait().await;
            }
        }
    }

    #[allow(unconditional_recursion)]
    fn recurse(depth: u64) -> u64 {
        std::hint::black_box([recurse(depth + 1); 64])[0] + depth
    }

    #[tokio::main]
    pub async fn main() -> ExitCode {
        #[allow(deprecated, reason = "ring is the backend that the SDK already builds")]
        rustls::crypto::ring::default_provider().install_default().unwrap();
        if let Some(path) = std::env::var_os("HABITS_OWN_LOG") {
            let open = move || File::options().append(true).create(true).open(&path).unwrap();
            tracing_subscriber::fmt().with_writer(move || MaskedWriter::new(open())).init();
        }
        Server::new::<Habits>().resource::<Job>().serve()
    }
}
