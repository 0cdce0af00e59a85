//! Plans collections of 1,000, 10,000 and 100,000 objects, and fails if tenfold input costs more
//! than 15 times the instructions or the peak memory: n log n gives 13, and a quadratic plan 100.
//! CPU time is shown but not judged, since it also grows when the input outgrows a cache.
//!
//! It needs valgrind. Arguments select cases by a part of their name.

use std::alloc::{GlobalAlloc, Layout, System};
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use bytes::Bytes;
use prost::Message;
use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
use provider_sdk::value::Value;
use provider_sdk::{Create, Delete, Read, Result, Server, Untyped, UntypedLifecycle, Update};
use provider_sdk_proto::tfplugin6::{
    plan_resource_change, read_resource, validate_resource_config,
};
use provider_sdk_tests::wire::{pack, unpack};

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const MOST_GROWTH: f64 = 15.0;
const ROUNDS: usize = 3;
/// The first argument of the process that valgrind watches. A case, a size and a number of plans follow.
const COUNTED: &str = "--counted";

struct Counting;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call goes to the system's allocator unchanged.
#[allow(unsafe_code, reason = "only an allocator can see peak memory")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // One thread allocates, and locked instructions would flatter the ratios.
        let held = HELD.load(Relaxed) + layout.size();
        HELD.store(held, Relaxed);
        PEAK.store(PEAK.load(Relaxed).max(held), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.store(HELD.load(Relaxed).saturating_sub(layout.size()), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

struct PlansOnly;

impl UntypedLifecycle for PlansOnly {
    type Client = ();

    async fn create(&self, (): &(), req: Create<Untyped>) -> Result<Untyped> {
        Ok(req.input)
    }

    /// Returns the elements in reverse.
    async fn read(&self, (): &(), req: Read<Untyped>) -> Result<Option<Untyped>> {
        let items = req.stored.value().get(&"items".into())?.as_slice().unwrap_or_default();
        let items = Value::List(items.iter().rev().cloned().collect());
        Ok(Some(Untyped(Value::Object([("items", items)].into_iter().collect()))))
    }

    async fn update(&self, (): &(), req: Update<Untyped>) -> Result<Untyped> {
        Ok(req.input)
    }

    async fn delete(&self, (): &(), _: Delete<Untyped>) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Collection {
    List,
    Set,
    Map,
}

#[derive(Clone, Copy)]
struct Case {
    collection: Collection,
    is_keyed: bool,
    /// Whether the elements also have optional, computed fields, a default and a `replace` field.
    is_rich: bool,
    is_shuffled: bool,
    /// Whether the collection is `extendable`, with `unreturned` and `create_only` fields inside.
    /// Such a case is also refreshed, since that is where those words do their work.
    has_api_words: bool,
}

impl Case {
    fn name(self) -> String {
        let words = [
            (self.is_keyed, " keyed"),
            (self.is_rich, " rich"),
            (self.is_shuffled, " shuffled"),
            (self.has_api_words, " refreshed"),
        ];
        let words: String = words.iter().filter(|word| word.0).map(|word| word.1).collect();
        format!("{:?}{words}", self.collection).to_lowercase()
    }

    fn schema(self) -> Schema {
        let name = Field::new("name", Shape::STRING);
        let mut fields = vec![
            if self.is_keyed { name.key() } else { name },
            Field::new("port", Shape::NUMBER),
            Field::new("id", Shape::STRING).computed().stable(),
            Field::new("etag", Shape::STRING).computed().depends_on(["port"]),
        ];
        if self.is_rich {
            fields.extend([
                Field::new("zone", Shape::STRING).optional().computed(),
                Field::new("size", Shape::NUMBER).optional().computed().stable(),
                Field::new("enabled", Shape::BOOL).default(true),
                Field::new("kind", Shape::STRING).replace(),
            ]);
        }
        if self.has_api_words {
            fields.extend([
                Field::new("secret", Shape::STRING).unreturned(),
                Field::new("seed", Shape::STRING).create_only(),
            ]);
        }
        let collect = match self.collection {
            Collection::List => Shape::list,
            Collection::Set => Shape::set,
            Collection::Map => Shape::map,
        };
        let items = Field::new("items", collect(Shape::object(Schema::new(fields))));
        Schema::new([match (self.has_api_words, self.collection) {
            (true, Collection::List) => items.extendable().unordered(),
            (true, _) => items.extendable(),
            (false, _) => items,
        }])
    }

    /// The configuration changes the port of the middle element.
    fn value(self, size: usize, is_config: bool) -> Value {
        let item = |at: usize| {
            let unless =
                |is_omitted, value| if is_config && is_omitted { Value::Null } else { value };
            let mut fields = vec![
                ("name", format!("name-{at:06}").into()),
                ("port", if is_config && at == size / 2 { 0 } else { 1 + at % 1000 }.into()),
                ("id", unless(true, format!("id-{at:06}").into())),
                ("etag", unless(true, format!("etag-{at:06}").into())),
            ];
            if self.is_rich {
                fields.extend([
                    ("zone", unless(at % 2 == 1, format!("zone-{}", at % 3).into())),
                    ("size", unless(at % 3 == 1, (at % 5).into())),
                    ("enabled", unless(true, true.into())),
                    ("kind", "kind".into()),
                ]);
            }
            if self.has_api_words {
                fields.extend([("secret", "secret".into()), ("seed", "seed".into())]);
            }
            Value::Object(fields.into_iter().collect())
        };
        let mut order: Vec<usize> = (0..size).collect();
        if is_config && self.is_shuffled {
            fastrand::Rng::with_seed(1).shuffle(&mut order);
        }
        let items = order.into_iter().map(item);
        let items = match self.collection {
            Collection::List => Value::List(items.collect()),
            Collection::Set => Value::Set(items.collect()),
            Collection::Map => {
                Value::Map(items.enumerate().map(|(at, v)| (format!("key-{at:06}"), v)).collect())
            }
        };
        Value::Object([("items", items)].into_iter().collect())
    }

    /// The function that validates and plans `size` elements, from request to answer.
    fn planner(self, size: usize) -> impl Fn() -> Bytes {
        let ty = self.schema().value_type();
        let resource = ResourceSchema::new("t", self.schema());
        let server = Server::untyped("bench", Schema::new([]), async |_| Ok(()));
        let call = server.untyped_resource(resource, PlansOnly).direct().connect();
        let validate = validate_resource_config::Request {
            type_name: "bench_t".to_owned(),
            config: pack(&self.value(size, true), &ty),
            ..Default::default()
        };
        let plan = plan_resource_change::Request {
            type_name: validate.type_name.clone(),
            prior_state: pack(&self.value(size, false), &ty),
            config: validate.config.clone(),
            ..Default::default()
        };
        let read = self.has_api_words.then(|| {
            assert!(call("ConfigureProvider", Bytes::new()).is_empty());
            let read = read_resource::Request {
                type_name: plan.type_name.clone(),
                current_state: plan.prior_state.clone(),
                ..Default::default()
            };
            Bytes::from(read.encode_to_vec())
        });
        let validate = Bytes::from(validate.encode_to_vec());
        let plan = Bytes::from(plan.encode_to_vec());
        move || {
            assert!(call("ValidateResourceConfig", validate.clone()).is_empty());
            if let Some(read) = &read {
                let answer = read_resource::Response::decode(call("ReadResource", read.clone()));
                assert_eq!(answer.unwrap().diagnostics, []);
            }
            call("PlanResourceChange", plan.clone())
        }
    }

    fn measure(self, size: usize) -> Cost {
        let plan = self.planner(size);
        let held = HELD.load(Relaxed);
        PEAK.store(held, Relaxed);
        let answer = plan();
        let megabytes = (PEAK.load(Relaxed) - held) as f64 / 1e6;
        self.check(size, answer);

        let times = (0..ROUNDS).map(|_| {
            let start = cpu_time();
            drop(plan());
            cpu_time() - start
        });
        Cost { milliseconds: times.min().unwrap().as_secs_f64() * 1e3, megabytes }
    }

    /// The instructions of one plan: those of a process that makes it, less those of one that only
    /// prepares it.
    fn instructions(self, size: usize) -> f64 {
        let count = |plans: usize| {
            let report = tempfile::NamedTempFile::new().unwrap();
            let output = Command::new("valgrind")
                .args(["--tool=cachegrind", "--cache-sim=no"])
                .arg(format!("--cachegrind-out-file={}", report.path().display()))
                .arg(std::env::current_exe().unwrap())
                .args([COUNTED, &self.name(), &size.to_string(), &plans.to_string()])
                .output()
                .expect("this benchmark counts instructions with valgrind: install it");
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let report = std::fs::read_to_string(report).unwrap();
            let total = report.lines().find_map(|line| line.strip_prefix("summary: "));
            total.unwrap().trim().parse::<f64>().unwrap()
        };
        count(1) - count(0)
    }

    /// A quick plan counts only if it found every element's prior self.
    fn check(self, size: usize, answer: Bytes) {
        let answer = plan_resource_change::Response::decode(answer).unwrap();
        assert_eq!(answer.diagnostics, []);
        let planned = unpack(answer.planned_state.as_ref(), &self.schema().value_type());
        let items = planned.as_map().unwrap().get("items").unwrap();
        let entries = items.as_map().into_iter().flat_map(|map| map.iter().map(|entry| entry.1));
        let kept = items.as_slice().unwrap_or_default().iter().chain(entries).filter(|item| {
            let text = |name| item.as_map().unwrap().get(name).unwrap().as_str();
            text("id").is_some_and(|id| id["id".len()..] == text("name").unwrap()["name".len()..])
        });
        assert!(kept.count() >= size - 1, "{} lost ids", self.name());
    }
}

#[cfg(unix)]
fn cpu_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().unwrap()
}

#[cfg(not(unix))]
fn cpu_time() -> Duration {
    panic!("this benchmark reads Unix's clock of CPU time")
}

struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for collection in [Collection::List, Collection::Set, Collection::Map] {
        for bits in 0..8 {
            let [is_keyed, is_rich, is_shuffled] = [4, 2, 1].map(|bit| bits & bit != 0);
            // A map has its own keys, and no order.
            if collection != Collection::Map || !(is_keyed || is_shuffled) {
                cases.push(Case {
                    collection,
                    is_keyed,
                    is_rich,
                    is_shuffled,
                    has_api_words: false,
                });
            }
        }
    }
    for collection in [Collection::List, Collection::Set] {
        cases.push(Case {
            collection,
            is_keyed: true,
            is_rich: false,
            is_shuffled: true,
            has_api_words: true,
        });
    }
    cases
}

/// Prints the case's row, and returns the most that a tenfold input multiplies a judged cost by.
fn report(case: Case) -> f64 {
    let [small, medium, large] = SIZES.map(|size| case.measure(size));
    let instructions = case.instructions(SIZES[1]);
    let instruction_growth = instructions / case.instructions(SIZES[0]);
    let heap_growth =
        f64::max(medium.megabytes / small.megabytes, large.megabytes / medium.megabytes);
    println!(
        "| {} | {:.1} | {:.0} | {:.0} | {:.0} | {instruction_growth:.1} | {:.0} | {heap_growth:.1} |",
        case.name(),
        small.milliseconds,
        medium.milliseconds,
        large.milliseconds,
        instructions / 1e6,
        large.megabytes,
    );
    instruction_growth.max(heap_growth)
}

fn main() -> ExitCode {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [first, name, size, plans] = &arguments[..]
        && first == COUNTED
    {
        let case = cases().into_iter().find(|case| case.name() == *name).unwrap();
        let plan = case.planner(size.parse().unwrap());
        (0..plans.parse().unwrap()).for_each(|_: usize| drop(plan()));
        return ExitCode::SUCCESS;
    }

    arguments.retain(|argument| !argument.starts_with('-'));
    let is_selected = |case: &Case| arguments.iter().all(|part| case.name().contains(part));
    println!(
        "| case | ms at 1,000 | 10,000 | 100,000 | million instructions at 10,000 | growth \
         | MB at 100,000 | growth |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut status = ExitCode::SUCCESS;
    for case in cases().into_iter().filter(is_selected) {
        if report(case) > MOST_GROWTH {
            eprintln!("`{}` grows more than {MOST_GROWTH} times", case.name());
            status = ExitCode::FAILURE;
        }
    }
    status
}
