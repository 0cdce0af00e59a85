//! Keeps a binary that has glibc linked in from loading the machine's name service modules.
//!
//! A line such as `hosts: files mdns4_minimal dns` in /etc/nsswitch.conf makes glibc load a module.
//! That brings in the machine's own glibc, and two different ones crash the process.

#![allow(unsafe_code, reason = "only glibc's own call chooses its name services")]

use std::ffi::{c_char, c_int};

unsafe extern "C" {
    fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
}

// SAFETY: the section holds pointers to C functions, and this one needs no set-up by `main`.
#[unsafe(link_section = ".init_array")]
#[used]
static BEFORE_MAIN: extern "C" fn() = use_built_in_services;

extern "C" fn use_built_in_services() {
    // SAFETY: the strings are static, and nothing looks a name up before `main`.
    unsafe {
        let has_no_loader = libc::getauxval(libc::AT_BASE) == 0;
        if has_no_loader {
            __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr());
            for database in [c"passwd", c"group", c"services"] {
                __nss_configure_lookup(database.as_ptr(), c"files".as_ptr());
            }
        }
    }
}
