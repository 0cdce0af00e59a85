//! Keeps the pipe that Terraform reads for the handshake alone.
//!
//! Terraform takes the first line on stdout for the handshake, and stops draining the pipe at the
//! first long one. So on Unix a launched provider sets that pipe aside, and what it prints goes to
//! Terraform's debug log.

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
    use std::{env, io};

    use rustix::io::fcntl_dupfd_cloexec;
    use rustix::stdio::{dup2_stdout, stderr, stdout};

    use crate::server::log;
    use crate::server::transport::cookie::has_cookie;

    /// The original stdout. Child processes do not inherit it.
    static PIPE: LazyLock<io::Result<File>> = LazyLock::new(|| {
        let pipe = fcntl_dupfd_cloexec(stdout(), 3)?;
        if log::shows_plain_text() {
            dup2_stdout(stderr())?;
        } else {
            dup2_stdout(File::options().write(true).open("/dev/null")?)?;
        }
        Ok(pipe.into())
    });

    /// Has the loader call [`set_aside`] before `main`, whose first line may already print.
    // SAFETY: the section holds pointers to C functions, which may ignore their arguments. This
    // one only reads the environment and duplicates descriptors, which need no set-up by `main`.
    #[allow(unsafe_code, reason = "nothing else runs before the author's `main`")]
    #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
    #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
    #[used]
    static BEFORE_MAIN: extern "C" fn() = set_aside;

    extern "C" fn set_aside() {
        // Terraform passes no arguments. A program that a provider runs inherits the cookie too.
        if has_cookie() && env::args_os().len() <= 1 {
            LazyLock::force(&PIPE);
        }
    }

    pub(crate) fn write_handshake(line: &str) -> io::Result<()> {
        let pipe =
            PIPE.as_ref().map_err(|error| io::Error::new(error.kind(), error.to_string()))?;
        super::write_line(pipe, line)
    }
}
