//! Takes one life cycle through the simulator and through a workspace, turn about.
//!
//! It fails unless the simulator is at least 100 times as fast.

#[allow(dead_code, reason = "the tests use the rest of it")]
#[path = "../tests/kit/simulator/lab.rs"]
mod lab;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use provider_sdk_testing::{Action, Cli, Simulator, Workspace};
use serde_json::{Value, json};

const ROUNDS: usize = 5;
const LEAST_RATIO: f64 = 100.0;
const ADDRESS: &str = "lab_network.a";

/// The same steps on either type. `$configure` gives it the arguments of the one resource.
macro_rules! life_cycle {
    ($type:ty, $configure:expr) => {{
        let start = Instant::now();
        let api = lab::Api::default();
        let mut tf = <$type>::new(api.server());
        let configure: fn(&mut $type, Value) = $configure;

        configure(&mut tf, json!({"zone": "north", "rule": [{"port": 80}, {"port": 443}]}));
        tf.validate();
        assert_eq!(tf.plan().action(ADDRESS), Action::Create);
        tf.apply();
        configure(&mut tf, json!({"zone": "north", "tags": {"team": "web"}}));
        tf.apply();
        tf.refresh();
        tf.check_import(ADDRESS, "net-1");
        tf.destroy();
        drop(tf);
        assert_eq!(api.data().writes, ["create net-1", "update net-1", "delete net-1"]);
        start.elapsed()
    }};
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn main() -> ExitCode {
    let cli = Cli::terraform();
    let mut simulated = Vec::new();
    let mut real = Vec::new();
    for _ in 0..ROUNDS {
        simulated.push(life_cycle!(Simulator, |sim, arguments| {
            sim.set(ADDRESS, arguments);
        }));
        real.push(life_cycle!(Workspace, |tf, arguments| {
            let config = json!({"resource": {"lab_network": {"a": arguments}}});
            tf.file("main.tf.json", config.to_string());
        }));
    }
    let simulated = median(simulated);
    let real = median(real);
    let ratio = real.as_secs_f64() / simulated.as_secs_f64();
    println!("simulator {simulated:.2?}, workspace on {cli} {real:.2?}: {ratio:.0} times as fast");
    if ratio >= LEAST_RATIO { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
