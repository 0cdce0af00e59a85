//! Copies what the process and its children print to Terraform, until the process ends.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{ioctl_fionread, retry_on_intr};

/// How many milliseconds the end of the process waits for its last words to be copied.
const LAST_WORDS_MILLIS: u32 = 200;

static PRINTED: OnceLock<PipeReader> = OnceLock::new();

/// Whether bytes are on their way between the two pipes.
static IS_COPYING: AtomicBool = AtomicBool::new(false);

/// Returns the pipe to print to. Call it once.
pub(super) fn start(terraform: File) -> io::Result<PipeWriter> {
    let (reader, writer) = io::pipe()?;
    let printed = PRINTED.get_or_init(|| reader);
    thread::Builder::new().name("provider-log".into()).spawn(|| copy(printed, terraform))?;
    wait_at_the_end();
    Ok(writer)
}

fn copy(mut printed: &PipeReader, mut terraform: File) -> io::Result<()> {
    let mut buffer = [0; 8192];
    loop {
        retry_on_intr(|| poll(&mut [PollFd::new(&printed, PollFlags::IN)], None))?;
        IS_COPYING.store(true, Ordering::SeqCst);
        let length = printed.read(&mut buffer)?;
        // Once Terraform is gone, printing must still not block.
        let _ = terraform.write_all(&buffer[..length]);
        IS_COPYING.store(false, Ordering::SeqCst);
        if length == 0 {
            return Ok(());
        }
    }
}

/// The last words matter most: a panic in `main`, or the report of a stack overflow.
#[allow(unsafe_code, reason = "std has no hook for the end of a process")]
fn wait_at_the_end() {
    extern "C" fn on_abort(signal: libc::c_int) {
        wait_until_copied();
        // SAFETY: both may be called in a signal handler. They end the process as usual.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }

    // SAFETY: the functions have the signatures that C expects, and neither allocates nor locks.
    unsafe {
        libc::atexit(wait_until_copied);
        libc::signal(libc::SIGABRT, on_abort as extern "C" fn(libc::c_int) as libc::sighandler_t);
    }
}

extern "C" fn wait_until_copied() {
    let Some(printed) = PRINTED.get() else { return };
    for _ in 0..LAST_WORDS_MILLIS {
        let is_empty = ioctl_fionread(printed).unwrap_or(0) == 0;
        if is_empty && !IS_COPYING.load(Ordering::SeqCst) {
            return;
        }
        thread::sleep(Duration::from_millis(1));
    }
}
