//! What only Windows does. These need no Terraform, so that they also run under Wine.

use std::ffi::{c_char, c_void};
use std::io::{BufRead, BufReader};
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::process::{Child, Command, Stdio};
use std::{fs, ptr};

use provider_sdk_testing::{Cli, Driver};

use crate::PROVIDER;

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
const CTRL_C: usize = 0;
const CTRL_BREAK: usize = 1;

/// Does what a console does for a key: starts a thread at `CtrlRoutine` in the process. A real
/// event would reach the test too, and Wine sends no Ctrl-Break.
#[allow(unsafe_code, reason = "std sends no console events")]
fn press(key: usize, process: &Child) {
    unsafe extern "system" {
        fn GetModuleHandleA(name: *const c_char) -> RawHandle;
        fn GetProcAddress(module: RawHandle, name: *const c_char) -> *const c_void;
        fn CreateRemoteThread(
            process: RawHandle,
            attributes: *const c_void,
            stack_size: usize,
            start: *const c_void,
            argument: usize,
            flags: u32,
            id: *mut u32,
        ) -> RawHandle;
        fn WaitForSingleObject(handle: RawHandle, milliseconds: u32) -> u32;
    }
    // SAFETY: the library is at the same address in every process, and the routine takes a number.
    unsafe {
        let library = GetModuleHandleA(c"kernelbase.dll".as_ptr());
        let routine = GetProcAddress(library, c"CtrlRoutine".as_ptr());
        assert!(!routine.is_null());
        let process = process.as_raw_handle();
        let thread = CreateRemoteThread(process, ptr::null(), 0, routine, key, 0, ptr::null_mut());
        assert_eq!(WaitForSingleObject(thread, 60_000), 0);
    }
}

/// The provider, once it has printed its first line.
fn start(command: &mut Command) -> Child {
    let mut provider = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(provider.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.contains("tcp"), "{line}");
    provider
}

#[test]
fn neither_key_ends_a_launched_provider() {
    let mut provider = start(Command::new(PROVIDER).env("TF_PLUGIN_MAGIC_COOKIE", COOKIE));
    for key in [CTRL_BREAK, CTRL_C, CTRL_BREAK] {
        press(key, &provider);
    }
    provider.kill().unwrap();
    // A key would have left 0xC000013A, or 0 under Wine.
    assert_eq!(provider.wait().unwrap().code(), Some(1));
}

#[test]
fn either_key_ends_a_debug_server_in_good_order() {
    for key in [CTRL_C, CTRL_BREAK] {
        let mut provider = start(Command::new(PROVIDER).arg("-debug"));
        press(key, &provider);
        assert!(provider.wait().unwrap().success());
    }
}

#[test]
fn the_driver_replaces_a_provider_that_is_running() {
    let directory = tempfile::tempdir().unwrap();
    let support = directory.path().join("new tests");
    let cli = Cli::at(PROVIDER).unwrap();
    let mut driver = Driver::with_support_dir(cli, &directory, &support).unwrap();
    driver.binary("acme/platform", PROVIDER).unwrap().command(["plan"]).unwrap();

    // Unescaped, the path's `\n` would be a line break.
    let configuration = fs::read_to_string(support.join("cli.tfrc")).unwrap();
    assert!(configuration.contains(r"\\new tests\\plugins\\"), "{configuration}");

    let versions = support.join("plugins/registry.terraform.io/acme/platform/0.0.1");
    let platform = fs::read_dir(versions).unwrap().next().unwrap().unwrap().path();
    let copy = platform.join("terraform-provider-platform.exe");
    let mut running = Command::new(&copy).arg("wait").stdin(Stdio::piped()).spawn().unwrap();
    let rebuilt = directory.path().join("rebuilt.exe");
    fs::write(&rebuilt, "rebuilt").unwrap();
    driver.binary("acme/platform", rebuilt).unwrap();
    assert_eq!(fs::read(copy).unwrap(), b"rebuilt");
    assert!(running.wait().unwrap().success());
}
