//! What the operating system tells a provider's process.

use std::io;

#[cfg(unix)]
pub(super) use unix::{Signals, orphaned};

#[cfg(windows)]
pub(super) use windows::{Signals, orphaned};

/// A signal that would otherwise have ended the process.
#[derive(PartialEq, Eq)]
pub(super) enum Signal {
    /// Ctrl-C, or the terminal has closed.
    Interrupt,
    /// `kill`, `timeout`, or a cancelled CI job.
    #[cfg_attr(windows, allow(dead_code))]
    Terminate,
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::parent_id;
    use std::time::Duration;

    use tokio::signal::unix::{self, SignalKind, signal};

    use super::{Signal, io};

    const ORPHAN_CHECK_INTERVAL: Duration = Duration::from_secs(1);

    pub(crate) struct Signals {
        interrupts: unix::Signal,
        terminations: unix::Signal,
        /// `None` under `nohup`.
        hangups: Option<unix::Signal>,
    }

    impl Signals {
        /// From now on, none of these signals ends the process. Needs a Tokio runtime.
        pub(crate) fn catch() -> io::Result<Self> {
            Ok(Self {
                interrupts: signal(SignalKind::interrupt())?,
                terminations: signal(SignalKind::terminate())?,
                // Children inherit that a signal is ignored, but not that it is caught.
                hangups: (!were_hangups_ignored())
                    .then(|| signal(SignalKind::hangup()))
                    .transpose()?,
            })
        }

        pub(crate) async fn next(&mut self) -> Signal {
            tokio::select! {
                _ = self.interrupts.recv() => Signal::Interrupt,
                _ = self.terminations.recv() => Signal::Terminate,
                Some(()) = async { self.hangups.as_mut()?.recv().await } => Signal::Interrupt,
            }
        }
    }

    #[allow(unsafe_code, reason = "neither std nor tokio tells how a signal is handled")]
    fn were_hangups_ignored() -> bool {
        // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only reads.
        unsafe {
            let mut current: libc::sigaction = std::mem::zeroed();
            libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut current);
            current.sa_sigaction == libc::SIG_IGN
        }
    }

    /// Completes once the process that is now this one's parent has died.
    pub(crate) fn orphaned() -> impl Future<Output = ()> + Send {
        let parent = parent_id();
        async move {
            while parent_id() == parent {
                tokio::time::sleep(ORPHAN_CHECK_INTERVAL).await;
            }
        }
    }
}

#[cfg(windows)]
mod windows {
    use tokio::signal::windows::{CtrlBreak, CtrlC, ctrl_break, ctrl_c};

    use super::{Signal, io};

    pub(crate) struct Signals(CtrlC, CtrlBreak);

    impl Signals {
        /// From now on, neither key ends the process. Needs a Tokio runtime.
        pub(crate) fn catch() -> io::Result<Self> {
            Ok(Self(ctrl_c()?, ctrl_break()?))
        }

        pub(crate) async fn next(&mut self) -> Signal {
            tokio::select! {
                _ = self.0.recv() => Signal::Interrupt,
                _ = self.1.recv() => Signal::Interrupt,
            }
        }
    }

    /// Never completes: a process keeps its parent's ID here.
    pub(crate) fn orphaned() -> impl Future<Output = ()> + Send {
        std::future::pending()
    }
}
