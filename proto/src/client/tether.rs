//! Has the system kill a child when this process ends, even by SIGKILL. A Go plugin would run on.

#[cfg(target_os = "linux")]
pub(super) use linux::spawn;
#[cfg(all(unix, not(target_os = "linux")))]
pub(super) use watchdog::spawn;
#[cfg(windows)]
pub(super) use windows::spawn;

use std::io;
use std::process::{Child, Command};

/// Must be kept for as long as the child is to live, and so must the thread that spawned it.
pub(super) type Tether = Box<dyn Send>;

/// Spawns the child and then ties it. One that cannot be tied is not left running.
#[cfg(any(test, not(target_os = "linux")))]
fn spawn_and_tie(
    command: &mut Command,
    tie: fn(&Child) -> io::Result<Tether>,
) -> io::Result<(Child, Tether)> {
    let mut child = command.spawn()?;
    let tether = tie(&child).inspect_err(|_| {
        let _ = child.kill();
        let _ = child.wait();
    })?;
    Ok((child, tether))
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};

    use super::{Child, Command, Tether, io};

    #[allow(unsafe_code, reason = "only the child itself can ask for the signal")]
    pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Tether)> {
        let parent = getpid();
        let tie = move || {
            set_parent_process_death_signal(Some(Signal::KILL))?;
            // The parent may have died just before.
            if getppid() == Some(parent) { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
        };
        // SAFETY: `tie` makes two system calls, and neither allocates nor locks.
        let child = unsafe { command.pre_exec(tie) }.spawn()?;
        Ok((child, Box::new(())))
    }
}

/// macOS and the BSDs: a shell waits on a pipe that only this process can write to.
#[cfg(all(unix, any(test, not(target_os = "linux"))))]
mod watchdog {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    use super::{Child, Command, Tether, io, spawn_and_tie};

    struct Watchdog(Child);

    impl Drop for Watchdog {
        fn drop(&mut self) {
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }

    pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Tether)> {
        spawn_and_tie(command, |child| Ok(Box::new(watch(child)?)))
    }

    fn watch(child: &Child) -> io::Result<Watchdog> {
        Command::new("/bin/sh")
            .args(["-c", r#"read -r line; kill -KILL "$0""#, &child.id().to_string()])
            .env_clear()
            // Out of reach of Ctrl-C.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map(Watchdog)
    }

    #[cfg(test)]
    mod tests {
        use std::os::unix::process::ExitStatusExt;

        use super::*;

        #[test]
        fn the_child_dies_when_the_pipe_closes() {
            let mut child = Command::new("sleep").arg("30").spawn().unwrap();
            let mut watchdog = watch(&child).unwrap();
            drop(watchdog.0.stdin.take());
            assert_eq!(child.wait().unwrap().signal(), Some(9));
        }

        #[test]
        fn a_dismissed_watchdog_kills_nothing() {
            let (mut child, tether) = spawn(Command::new("sleep").arg("0.1")).unwrap();
            drop(tether);
            assert!(child.wait().unwrap().success());
        }
    }
}

/// A job object, which kills its members when its last handle closes.
#[cfg(windows)]
mod windows {
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
    use std::ptr;

    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
        JobObjectExtendedLimitInformation, SetInformationJobObject,
    };

    use super::{Child, Command, Tether, io, spawn_and_tie};

    pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Tether)> {
        spawn_and_tie(command, put_in_job)
    }

    #[allow(unsafe_code, reason = "std has no job objects")]
    fn put_in_job(child: &Child) -> io::Result<Tether> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // Programs that the plugin starts are its own affair, as they are under Terraform.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
        // SAFETY: both handles are open, the new one has no other owner, and `limits` has the
        // type and the size that its information class asks for.
        unsafe {
            let job = CreateJobObjectW(ptr::null(), ptr::null());
            if job.is_null() {
                return Err(io::Error::last_os_error());
            }
            let owned = OwnedHandle::from_raw_handle(job);
            let class = JobObjectExtendedLimitInformation;
            let size = size_of_val(&limits) as u32;
            if SetInformationJobObject(job, class, (&raw const limits).cast(), size) == 0
                || AssignProcessToJobObject(job, child.as_raw_handle()) == 0
            {
                return Err(io::Error::last_os_error());
            }
            Ok(Box::new(owned))
        }
    }
}
