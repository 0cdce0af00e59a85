//! A provider that does what goes wrong on one platform or another.

use std::net::ToSocketAddrs;
use std::process::Command;
use std::{env, io};

use provider_sdk::prelude::*;

// musl's own allocator is slow.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

#[derive(Provider)]
#[tf(name = "platform")]
struct Settings;

/// What the process finds around it.
#[derive(DataSource)]
struct Facts {
    /// What this program prints when the provider runs it with an argument.
    #[tf(computed)]
    helper_output: String,
    /// Whether `localhost` has a loopback address.
    #[tf(computed)]
    resolves: bool,
}

impl Lookup for Facts {
    type Client = ();

    async fn read(_: &(), _: Fetch<Self>) -> Result<Self> {
        let helper = Command::new(env::current_exe()?).arg("helper").output()?;
        Ok(Self { helper_output: String::from_utf8(helper.stdout)?, resolves: resolves()? })
    }
}

fn resolves() -> io::Result<bool> {
    Ok("localhost:1".to_socket_addrs()?.any(|address| address.ip().is_loopback()))
}

fn main() -> ExitCode {
    match env::args().nth(1).as_deref() {
        Some("helper") => print!("helped"),
        Some("resolve") => print!("{}", resolves().unwrap()),
        // Stands in for the CLI where there is none.
        Some("version") => println!("Terraform v1.15.5"),
        Some("wait") => drop(io::read_to_string(io::stdin())),
        _ => {
            if cfg!(unix) && env::args().len() == 1 {
                println!("Terraform must not take this for the handshake.");
            }
            return Server::without_client::<Settings>().data_source::<Facts>().serve();
        }
    }
    ExitCode::SUCCESS
}
