//! The `heavy` provider as a process of its own, and the calls that tests and benchmarks share.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use provider_sdk::value::{Type, Value};
use provider_sdk_proto::tfplugin6::{apply_resource_change, configure_provider};
use provider_sdk_tests::wire::{Client, pack};
use tempfile::TempDir;

pub const HEAVY: &str = env!("CARGO_BIN_EXE_terraform-provider-heavy");

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// A configured provider.
pub struct Process {
    pub client: Client,
    child: KilledOnDrop,
    _sockets: TempDir,
}

impl Process {
    pub async fn launch(variables: &[(&str, &str)]) -> Self {
        Self::of(Command::new(HEAVY).envs(variables.iter().copied())).await
    }

    /// Under an `RLIMIT_DATA` of 1 GiB. That counts every private writable mapping, touched or
    /// not, so a process within it is within 1 GiB of real memory, apart from its code.
    /// `RLIMIT_AS` would also count the address space that malloc only reserves for each thread.
    pub async fn capped() -> Self {
        let script = r#"ulimit -d 1048576 && exec "$0""#;
        Self::of(Command::new("sh").args(["-c", script, HEAVY])).await
    }

    async fn of(command: &mut Command) -> Self {
        let sockets = tempfile::tempdir().unwrap();
        command.env("TF_PLUGIN_MAGIC_COOKIE", COOKIE).env("PLUGIN_PROTOCOL_VERSIONS", "6");
        command.env("PLUGIN_UNIX_SOCKET_DIR", sockets.path());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut handshake = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut handshake).unwrap();
        let client = Client::connect(handshake.split('|').nth(3).unwrap(), 6).await;
        let configured: configure_provider::Response = client.call("ConfigureProvider", &()).await;
        assert_eq!(configured.diagnostics, []);
        Self { client, child: KilledOnDrop(child), _sockets: sockets }
    }

    /// A line of the kernel's status, such as `VmHWM` for the peak of resident memory.
    pub fn megabytes(&self, name: &str) -> f64 {
        megabytes(&self.kernel_file("status"), name)
    }

    pub fn kernel_file(&self, name: &str) -> String {
        fs::read_to_string(format!("/proc/{}/{name}", self.child.0.id())).unwrap()
    }
}

pub struct KilledOnDrop(pub Child);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn megabytes(status: &str, name: &str) -> f64 {
    let line = status.lines().find(|line| line.starts_with(name)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}

/// Creates a `heavy_job`, and gives the details of the diagnostics.
pub async fn create_job(client: Client, wait: &str, token: Option<String>) -> Vec<String> {
    let attributes = [
        ("wait", Type::String, wait.into()),
        ("token", Type::String, token.map(Value::from).unwrap_or_default()),
        ("running", Type::Number, Value::UNKNOWN),
    ];
    let ty = Type::Object(attributes.iter().map(|(name, ty, _)| (*name, ty.clone())).collect());
    let job = Value::Object(attributes.into_iter().map(|(name, _, value)| (name, value)).collect());
    let request = apply_resource_change::Request {
        type_name: "heavy_job".into(),
        planned_state: pack(&job, &ty),
        ..Default::default()
    };
    let answer: apply_resource_change::Response =
        client.call("ApplyResourceChange", &request).await;
    answer.diagnostics.into_iter().map(|diagnostic| diagnostic.detail).collect()
}
