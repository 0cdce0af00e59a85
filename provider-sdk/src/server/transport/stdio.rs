//! Keeps Terraform's two pipes from everything else in the process, and from its children.
//!
//! Terraform takes the first line on stdout for the handshake, and stops draining the pipe at the
//! first long one. It also waits until nobody holds either pipe, such as a daemon that a call has
//! started. So on Unix a launched provider sets both aside. What it prints is relayed to Terraform
//! if Terraform keeps a log, and else goes nowhere.

use std::io;

#[cfg(unix)]
pub(super) use unix::write_handshake;

#[cfg(not(unix))]
pub(super) fn write_handshake(line: &str) -> io::Result<()> {
    write_line(io::stdout().lock(), line)
}

fn write_line(mut pipe: impl io::Write, line: &str) -> io::Result<()> {
    pipe.write_all(format!("{line}\n").as_bytes())?;
    pipe.flush()
}

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::sync::LazyLock;
    use std::{env, fs, io};

    use rustix::io::fcntl_dupfd_cloexec;
    use rustix::stdio::{dup2_stderr, dup2_stdout, stderr, stdout};
    use tracing::level_filters::LevelFilter;

    use crate::server::log;
    use crate::server::transport::cookie::has_cookie;
    use crate::server::transport::relay;

    /// The original stdout. Child processes do not inherit it.
    static PIPE: LazyLock<io::Result<File>> = LazyLock::new(|| {
        let pipe = fcntl_dupfd_cloexec(stdout(), 3)?;
        let nowhere = File::options().write(true).open("/dev/null")?;
        let level = log::terraform_level();
        if level == LevelFilter::OFF {
            dup2_stderr(&nowhere)?;
        } else {
            dup2_stderr(relay::start(fcntl_dupfd_cloexec(stderr(), 3)?.into())?)?;
        }
        // Terraform shows lines that are not records from the debug level on.
        if level >= LevelFilter::DEBUG {
            dup2_stdout(stderr())?;
        } else {
            dup2_stdout(&nowhere)?;
        }
        Ok(pipe.into())
    });

    /// Has the loader call [`set_aside`] before `main`, whose first line may already print.
    // SAFETY: the section holds pointers to C functions, which may ignore their arguments. This
    // one reads the environment, duplicates descriptors and may start a thread, none of which
    // needs set-up by `main`.
    #[allow(unsafe_code, reason = "nothing else runs before the author's `main`")]
    #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
    #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
    #[used]
    static BEFORE_MAIN: extern "C" fn() = set_aside;

    extern "C" fn set_aside() {
        // Terraform passes no arguments. A program that a provider runs inherits the cookie too.
        if has_cookie() && argument_count() == Some(1) {
            LazyLock::force(&PIPE);
        }
    }

    /// With the program's name. If that is not known, the pipes are set aside at the handshake.
    fn argument_count() -> Option<usize> {
        match env::args_os().len() {
            // With musl, Rust learns the arguments only in `main`. Each ends in a zero here.
            0 => {
                Some(fs::read("/proc/self/cmdline").ok()?.iter().filter(|byte| **byte == 0).count())
            }
            count => Some(count),
        }
    }

    pub(crate) fn write_handshake(line: &str) -> io::Result<()> {
        let pipe =
            PIPE.as_ref().map_err(|error| io::Error::new(error.kind(), error.to_string()))?;
        super::write_line(pipe, line)
    }
}
