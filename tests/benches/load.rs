//! Measures a provider's process under load and on the largest bad requests. Linux only.
//!
//! The arguments `refusals`, `instances` and `memory` select those parts.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../integration/limits/cases.rs"]
mod cases;
#[path = "../integration/limits/process.rs"]
mod process;

use std::time::Instant;
use std::{env, fs};

use provider_sdk_testing::{Plugin, Workspace};

use process::{HEAVY, Process, create_job, megabytes};

/// Leaves room for what surrounds the bad part of a request.
const LARGEST: usize = (256 << 20) - 4096;

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let parts: Vec<_> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    if is_wanted("refusals") {
        runtime.block_on(refusals());
    }
    if is_wanted("instances") {
        instances();
    }
    if is_wanted("memory") {
        runtime.block_on(memory());
    }
}

/// Each request goes to a new process under the memory cap. The time includes sending it.
async fn refusals() {
    println!("| input | case | request, MB | wall, s | provider's CPU, s | peak memory, MB |");
    println!("|---|---|--:|--:|--:|--:|");
    let groups = [
        ("protobuf", cases::PROTOBUF),
        ("msgpack", cases::MSGPACK),
        ("dynamic", cases::DYNAMIC),
        ("state", cases::STATE),
    ];
    for (group, cases) in groups {
        for case in cases {
            let (process, request) = (Process::capped().await, (case.request)(LARGEST));
            let start = Instant::now();
            case.assert_refuses(&process.client, &request).await;
            let seconds = start.elapsed().as_secs_f64();
            cases::assert_serves_on(&process.client).await;
            let (size, peak) = (request.1.len() as f64 / 1e6, process.megabytes("VmHWM"));
            let (name, cpu) = (case.name, cpu_seconds(&process));
            println!("| {group} | {name} | {size:.0} | {seconds:.2} | {cpu:.2} | {peak:.0} |");
        }
    }
}

/// User and system time, which the kernel counts in hundredths.
fn cpu_seconds(process: &Process) -> f64 {
    let stat = process.kernel_file("stat");
    stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

/// The run with an API that answers at once shows what Terraform itself needs.
fn instances() {
    println!("\n| each of 2,000 creates waits | apply, s | most at once | peak memory, MB |");
    println!("|---|--:|--:|--:|");
    for wait in ["nothing", "one_second"] {
        let notes = tempfile::tempdir().unwrap();
        let mut tf = Workspace::new(Plugin::binary(HEAVY));
        tf.env("HEAVY_NOTES", notes.path()).env("TF_LOG", "off");
        tf.config(format!("resource heavy_job a {{\n count = 2000\n wait = \"{wait}\"\n}}"));
        let start = Instant::now();
        let output = tf.run(&["apply", "-auto-approve", "-json", "-parallelism=100"]);
        let seconds = start.elapsed().as_secs_f64();
        assert!(output.success(), "{}", output.stderr);

        let state: serde_json::Value = serde_json::from_str(&tf.raw_state()).unwrap();
        let jobs = state["resources"][0]["instances"].as_array().unwrap();
        assert_eq!(jobs.len(), 2000);
        let most = jobs.iter().map(|job| job["attributes"]["running"].as_u64().unwrap()).max();
        let status = |note: fs::DirEntry| fs::read_to_string(note.path()).unwrap();
        let statuses = fs::read_dir(notes.path()).unwrap().map(Result::unwrap).map(status);
        let peak = statuses.map(|status| megabytes(&status, "VmHWM")).fold(0.0, f64::max);
        println!("| {wait} | {seconds:.1} | {} | {peak:.1} |", most.unwrap());
        tf.forget();
    }
}

/// Ten calls at a time, as Terraform makes them by default.
async fn memory() {
    println!("\n| sensitive value | log | MB after 1,000 calls | 10,000 | 50,000 | 100,000 |");
    println!("|---|---|--:|--:|--:|--:|");
    for (is_sensitive, log) in [(false, "off"), (true, "off"), (false, "trace"), (true, "trace")] {
        let process = Process::launch(&[("TF_LOG", log)]).await;
        print!("| {} | {log} |", if is_sensitive { "a new one in each call" } else { "none" });
        let mut done = 0;
        for mark in [1000, 10_000, 50_000, 100_000] {
            let callers = (0..10).map(|caller| {
                let client = process.client.clone();
                tokio::spawn(async move {
                    for call in (done + caller..mark).step_by(10) {
                        let token = is_sensitive.then(|| format!("token-{call:0100}"));
                        assert_eq!(create_job(client.clone(), "nothing", token).await, [""; 0]);
                    }
                })
            });
            for caller in callers.collect::<Vec<_>>() {
                caller.await.unwrap();
            }
            done = mark;
            print!(" {:.1} |", process.megabytes("VmRSS"));
        }
        println!();
    }
}
