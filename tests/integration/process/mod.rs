//! The provider as a process among others, on launched binaries.

mod habits;
mod launch;
mod secrets;
mod signals;

use std::io::{ErrorKind, Read};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::time::Duration;

use provider_sdk_testing::{Cli, Plugin, Workspace};

const HABITS: &str = env!("CARGO_BIN_EXE_terraform-provider-habits");

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn workspace(cli: Cli, config: &str) -> Workspace {
    let mut tf = Workspace::on(cli, Plugin::binary(HABITS));
    tf.config(config);
    tf
}

fn job(habit: &str) -> String {
    format!("resource habits_job a {{ habit = \"{habit}\" }}\n")
}

/// The socket that the provider and its children connect to, which shows whether they still live.
/// A child ends when its connection is dropped, so none outlives its test.
struct Tether(UnixListener);

impl Tether {
    fn in_dir(dir: &Path) -> Self {
        let listener = UnixListener::bind(dir.join("tether")).unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    /// Those that were made since the last call.
    fn connections(&self) -> Vec<UnixStream> {
        self.0.incoming().map_while(Result::ok).collect()
    }
}

fn ends_within(mut connection: &UnixStream, time: Duration) -> bool {
    connection.set_nonblocking(false).unwrap();
    connection.set_read_timeout(Some(time)).unwrap();
    match connection.read(&mut [0]) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => false,
        read => read.unwrap() == 0,
    }
}
