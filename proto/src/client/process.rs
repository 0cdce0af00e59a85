//! A plugin's process, and the two threads that drain its pipes.

use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;
use std::{io, thread};

use tokio::sync::{oneshot, watch};
use tokio::time::{sleep, timeout};

use super::Error;
use super::handshake::Handshake;
use super::output::{Output, Transcript, read_lines};
use super::tether::{self, Tether};

/// How long a dead process's pipes are read. A program that it started may hold them for ever.
const DRAIN_TIME: Duration = Duration::from_millis(200);

/// Dropping it kills the process.
pub(super) struct Process {
    running: Mutex<Running>,
    pub(super) transcript: Arc<Transcript>,
    /// Each pipe's reader holds a receiver until its pipe closes.
    readers: watch::Sender<()>,
    /// Keeps the spawning thread alive, since Linux kills the process when that thread ends.
    _spawner: mpsc::Sender<()>,
}

struct Running {
    child: Child,
    tether: Option<Tether>,
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

/// Closes without a value if the process prints nothing at all.
pub(super) type FirstLine = oneshot::Receiver<Result<Handshake, String>>;

impl Process {
    pub(super) async fn spawn(
        mut command: Command,
        transcript: Transcript,
    ) -> io::Result<(Self, FirstLine)> {
        // Terraform waits until nobody holds this process's own pipes, so they are never shared.
        let (stdout, stdout_writer) = io::pipe()?;
        let (stderr, stderr_writer) = io::pipe()?;
        command.stdout(Stdio::from(stdout_writer)).stderr(Stdio::from(stderr_writer));
        let transcript = Arc::new(transcript);
        let readers = watch::Sender::new(());

        let (announce, first_line) = oneshot::channel();
        let printed = Arc::clone(&transcript);
        let reading = readers.subscribe();
        thread::Builder::new().name("plugin-stdout".into()).spawn(move || {
            read_stdout(stdout, announce, &printed);
            drop(reading);
        })?;

        let (report, spawned) = oneshot::channel();
        let (_spawner, dropped) = mpsc::channel();
        let logged = Arc::clone(&transcript);
        let reading = readers.subscribe();
        thread::Builder::new().name("plugin-stderr".into()).spawn(move || {
            let outcome = tether::spawn(&mut command);
            // It holds the pipes' other ends.
            drop(command);
            let _ =
                report.send(outcome.map(|(child, tether)| Running { child, tether: Some(tether) }));
            read_lines(stderr, |line| logged.add(Output::Log(line)));
            drop(reading);
            let _ = dropped.recv();
        })?;

        let running = Mutex::new(spawned.await.map_err(io::Error::other)??);
        Ok((Self { running, transcript, readers, _spawner }, first_line))
    }

    pub(super) fn id(&self) -> u32 {
        self.lock().child.id()
    }

    /// Completes when the process has exited.
    pub(super) async fn exit(&self) -> ExitStatus {
        let mut pause = Duration::from_millis(1);
        loop {
            if let Some(status) = self.status() {
                return status;
            }
            sleep(pause).await;
            pause = (pause + pause / 4).min(Duration::from_millis(100));
        }
    }

    pub(super) fn status(&self) -> Option<ExitStatus> {
        let mut running = self.lock();
        let status = running.child.try_wait().ok()??;
        // From now on, its ID may be another process's.
        running.tether = None;
        Some(status)
    }

    /// Gives the process `grace` to exit, kills it if it has not, and reads the rest of its
    /// output. Returns its status if it exited by itself.
    pub(super) async fn end(&self, grace: Duration) -> Option<ExitStatus> {
        let status = timeout(grace, self.exit()).await.ok();
        let _ = self.lock().child.kill();
        let _ = timeout(DRAIN_TIME, self.readers.closed()).await;
        status
    }

    /// Ends the process, and says why it had to.
    pub(super) async fn give_up(&self, reason: &str, grace: Duration) -> Error {
        let status = self.end(grace).await;
        Error::Ended {
            reason: status.map_or(reason.to_owned(), |status| format!("{reason} ({status})")),
            last_words: self.transcript.last_words(status.and_then(|status| status.code())),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Running> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn read_stdout(
    stdout: io::PipeReader,
    announce: oneshot::Sender<Result<Handshake, String>>,
    transcript: &Transcript,
) {
    let mut announce = Some(announce);
    read_lines(stdout, |line| match announce.take() {
        Some(announce) => {
            let handshake = Handshake::parse(line);
            if handshake.is_err() {
                transcript.add(Output::Printed(line));
            }
            let _ = announce.send(handshake);
        }
        None => transcript.add(Output::Printed(line)),
    });
}
