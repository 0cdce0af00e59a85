//! A provider to put under load, and to send input that is past the limits.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;
use std::{env, fs, process, thread};

use provider_sdk::prelude::*;
use provider_sdk::tracing::info;
use tokio::sync::Barrier;

/// How many jobs are being created now.
static RUNNING: AtomicU32 = AtomicU32::new(0);

#[derive(Provider)]
#[tf(name = "heavy")]
struct Heavy {}

impl Configure for Heavy {
    type Client = Barrier;

    async fn configure(_: Setup<Self>) -> Result<Barrier> {
        Ok(Barrier::new(100))
    }
}

/// An object that exists only in state, with one attribute for each kind of input.
#[derive(Resource)]
#[tf(import_id = "{name}/{port}")]
struct Record {
    #[tf(identity)]
    name: String,
    #[tf(identity)]
    port: u16,
    any: Option<Dynamic>,
    labels: Option<BTreeMap<String, Vec<bool>>>,
    lifetime: Option<Duration>,
    numbers: Option<Vec<Number>>,
    #[tf(sensitive, each(length(..=4)))]
    secrets: Option<Vec<String>>,
}

impl Lifecycle for Record {
    type Client = Barrier;

    async fn create(_: &Barrier, req: Create<Self>) -> Result<Self> {
        Ok(req.input)
    }

    async fn read(_: &Barrier, req: Read<Self>) -> Result<Option<Self>> {
        req.prior().map(Some)
    }

    async fn update(_: &Barrier, req: Update<Self>) -> Result<Self> {
        Ok(req.input)
    }

    async fn delete(_: &Barrier, _: Delete<Self>) -> Result<()> {
        Ok(())
    }
}

/// What the creation of a job waits for.
#[derive(Object)]
enum Wait {
    Nothing,
    /// A slow API.
    OneSecond,
    /// 99 other jobs.
    Crowd,
    /// Blocks its thread for good.
    Forever,
}

#[derive(Resource)]
struct Job {
    #[tf(replace)]
    wait: Wait,
    #[tf(sensitive, replace)]
    token: Option<String>,
    /// How many jobs were being created once this one had started.
    #[tf(computed)]
    running: u32,
}

impl Lifecycle for Job {
    type Client = Barrier;

    async fn create(crowd: &Barrier, req: Create<Self>) -> Result<Self> {
        let running = RUNNING.fetch_add(1, SeqCst) + 1;
        info!(token = req.input.token, "Starting a job");
        match req.input.wait {
            Wait::Nothing => {}
            Wait::OneSecond => tokio::time::sleep(Duration::from_secs(1)).await,
            Wait::Crowd => {
                let waiting = tokio::time::timeout(Duration::from_secs(120), crowd.wait());
                waiting.await.context("waiting for 99 other calls")?;
            }
            Wait::Forever => loop {
                thread::park();
            },
        }
        RUNNING.fetch_sub(1, SeqCst);
        Ok(req.input.with(JobComputed { running }))
    }

    async fn read(_: &Barrier, req: Read<Self>) -> Result<Option<Self>> {
        req.prior().map(Some)
    }

    async fn delete(_: &Barrier, _: Delete<Self>) -> Result<()> {
        Ok(())
    }
}

/// Counts the numbers in its arguments.
#[function]
fn count(#[tf(variadic)] lists: Vec<Vec<Number>>) -> u64 {
    lists.iter().map(|list| list.len() as u64).sum()
}

/// How many jobs are being created now.
#[function]
fn running() -> u32 {
    RUNNING.load(SeqCst)
}

/// Writes to the file that has this process's ID as its name, if `HEAVY_NOTES` names a directory.
fn note(text: &str) {
    if let Some(directory) = env::var_os("HEAVY_NOTES") {
        fs::write(Path::new(&directory).join(process::id().to_string()), text).unwrap();
    }
}

fn main() -> ExitCode {
    note("started");
    let server = Server::new::<Heavy>().resource::<Record>().resource::<Job>();
    let code = server.function::<count>().function::<running>().serve();
    note(&format!("ended\n{}", fs::read_to_string("/proc/self/status").unwrap_or_default()));
    code
}
