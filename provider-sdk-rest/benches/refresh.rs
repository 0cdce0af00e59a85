//! Plans objects against an API with latency, with and without `refresh_in_bulk`.
//!
//! It fails if the gain is less than the manual states.

#[allow(dead_code, reason = "the tests use the rest of it")]
#[path = "../tests/rest/server.rs"]
mod server;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use provider_sdk_rest::prelude::*;
use provider_sdk_testing::Workspace;
use serde_json::{Value, json};

use crate::server::{Mock, json};

const LATENCY: Duration = Duration::from_millis(50);
const PAGE_SIZE: usize = 100;
const ROUNDS: usize = 3;

#[derive(Provider)]
struct Demo {
    endpoint: Url,
}

impl Configure for Demo {
    type Client = Client;

    async fn configure(req: Setup<Self>) -> Result<Client> {
        Client::builder(req.input.endpoint).build()
    }
}

macro_rules! provider {
    ($($word:ident)?) => {{
        #[derive(Resource)]
        struct Thing {
            #[tf(identity, computed)]
            id: usize,
            number: usize,
            #[tf(computed)]
            name: String,
        }

        impl Rest for Thing {
            type Client = Client;
            const ROUTES: Routes<Self> =
                routes!(create = POST "things", item = "things/{id}", list = "things", $($word)?);
        }

        Server::new::<Demo>().rest::<Thing>()
    }};
}

fn thing(id: usize) -> Value {
    json!({ "id": id, "number": id, "name": format!("thing {id}") })
}

/// An API that has `total` things, and is slow only to read.
fn api(total: usize) -> Mock {
    Mock::new(move |request| {
        if request.method != "GET" {
            return json(200, thing(request.json()["number"].as_u64().unwrap_or(0) as usize));
        }
        std::thread::sleep(LATENCY);
        if let Some(id) = request.path().strip_prefix("/things/") {
            return json(200, thing(id.parse().unwrap()));
        }
        let start = request.number("from").unwrap_or(0);
        let end = total.min(start + PAGE_SIZE);
        let page = json(200, (start..end).map(thing).collect());
        if end == total { page } else { page.header("Link", format!("<?from={end}>; rel=next")) }
    })
}

#[derive(Default)]
struct Samples {
    requests: Vec<f64>,
    seconds: Vec<f64>,
}

impl Samples {
    fn plan(&mut self, tf: &mut Workspace, api: &Mock) {
        let before = api.received().len();
        let start = Instant::now();
        assert!(tf.run(&["plan", "-detailed-exitcode"]).success(), "the plan is not empty");
        self.seconds.push(start.elapsed().as_secs_f64());
        self.requests.push((api.received().len() - before) as f64);
    }
}

fn median(samples: &mut [f64]) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// How many times fewer requests and seconds the bulk refresh takes.
struct Gain {
    requests: f64,
    seconds: f64,
}

/// Plans `managed` things that are spread evenly over a list of `total`, and prints a row.
fn compare(managed: usize, total: usize) -> Gain {
    let api = api(total);
    let mut tf = Workspace::new(provider!());
    tf.config(format!(
        "provider demo {{ endpoint = {:?} }}
         resource demo_thing a {{\n count = {managed}\n number = count.index * {}\n}}",
        api.url(),
        total / managed,
    ));
    tf.unchecked().apply();

    let mut off = Samples::default();
    let mut on = Samples::default();
    for _ in 0..ROUNDS {
        off.plan(tf.provider(provider!()), &api);
        on.plan(tf.provider(provider!(refresh_in_bulk)), &api);
    }
    tf.forget();

    let requests = [median(&mut off.requests), median(&mut on.requests)];
    let seconds = [median(&mut off.seconds), median(&mut on.seconds)];
    let gain = Gain { requests: requests[0] / requests[1], seconds: seconds[0] / seconds[1] };
    println!(
        "| {managed} of {total} | {} | {} | {:.2} | {:.2} | {:.2} | {:.2} |",
        requests[0], requests[1], gain.requests, seconds[0], seconds[1], gain.seconds,
    );
    gain
}

fn main() -> ExitCode {
    println!(
        "| objects in state, of those listed | requests, off | on | off ÷ on | plan, s, off | on | off ÷ on |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let all = compare(1000, 1000);
    let few = [compare(10, 100_000), compare(100, 100_000)];
    if all.requests < 20.0 || all.seconds < 2.5 || few.iter().any(|gain| gain.requests < 0.5) {
        eprintln!("the bulk refresh gains less, or costs more, than the manual states");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
