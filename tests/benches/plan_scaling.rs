//! Plans collections of 1,000, 10,000 and 100,000 objects, and fails if tenfold input costs more
//! than 15 times the CPU time or the peak memory. Arguments select cases by a part of their name.

use std::alloc::{GlobalAlloc, Layout, System};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use bytes::Bytes;
use prost::Message;
use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
use provider_sdk::value::Value;
use provider_sdk::{Create, Delete, Read, Result, Server, Untyped, UntypedLifecycle, Update};
use provider_sdk_proto::tfplugin6::{plan_resource_change, validate_resource_config};
use provider_sdk_tests::wire::{pack, unpack};
use rustix::time::{ClockId, clock_gettime};

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const MOST_GROWTH: f64 = 15.0;
const ROUNDS: usize = 3;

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

    async fn read(&self, (): &(), _: Read<Untyped>) -> Result<Option<Untyped>> {
        Ok(None)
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
}

impl Case {
    fn name(self) -> String {
        let words =
            [(self.is_keyed, " keyed"), (self.is_rich, " rich"), (self.is_shuffled, " shuffled")];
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
        let collect = match self.collection {
            Collection::List => Shape::list,
            Collection::Set => Shape::set,
            Collection::Map => Shape::map,
        };
        Schema::new([Field::new("items", collect(Shape::object(Schema::new(fields))))])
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

    /// The CPU time and the peak bytes of validating and planning, from request to answer.
    fn measure(self) -> [(f64, f64); 3] {
        let (schema, ty) = (self.schema(), self.schema().value_type());
        let server = Server::untyped("bench", Schema::new([]), async |_| Ok(()));
        let call = server.untyped_resource(ResourceSchema::new("t", schema), PlansOnly).direct()();
        let requests = SIZES.map(|size| {
            let (type_name, config) = ("bench_t".to_owned(), pack(&self.value(size, true), &ty));
            let prior_state = pack(&self.value(size, false), &ty);
            let validate = validate_resource_config::Request {
                type_name: type_name.clone(),
                config: config.clone(),
                ..Default::default()
            };
            let plan = plan_resource_change::Request {
                type_name,
                prior_state,
                config,
                ..Default::default()
            };
            [validate.encode_to_vec(), plan.encode_to_vec()].map(Bytes::from)
        });
        let mut least = [(f64::MAX, 0.0); 3];
        // The sizes take turns, so that a busy spell of the machine hits them alike.
        for (round, at) in (0..ROUNDS).flat_map(|round| (0..SIZES.len()).map(move |at| (round, at)))
        {
            let [validate, plan] = &requests[at];
            let run = || {
                assert!(call("ValidateResourceConfig", validate.clone()).is_empty());
                call("PlanResourceChange", plan.clone())
            };
            if round == 0 {
                self.check(SIZES[at], run());
            }
            let repeats = (30_000 / SIZES[at]).max(1);
            let (held, start) = (HELD.load(Relaxed), cpu_time());
            PEAK.store(held, Relaxed);
            (0..repeats).for_each(|_| drop(run()));
            let time = (cpu_time() - start).as_secs_f64() / repeats as f64;
            least[at] = (least[at].0.min(time), (PEAK.load(Relaxed) - held) as f64);
        }
        least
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

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap()
}

fn main() -> ExitCode {
    let filters: Vec<String> = std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    let cases =
        [Collection::List, Collection::Set, Collection::Map].into_iter().flat_map(|collection| {
            let bits = (0..8).map(|bits| [4, 2, 1].map(|bit| bits & bit != 0));
            bits.map(move |[is_keyed, is_rich, is_shuffled]| Case {
                collection,
                is_keyed,
                is_rich,
                is_shuffled,
            })
        });
    // A map has its own keys, and no order.
    let cases = cases.filter(|c| c.collection != Collection::Map || !c.is_keyed && !c.is_shuffled);
    println!("| case | ms at 1,000 | 10,000 | 100,000 | growth | MB at 100,000 | growth |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut status = ExitCode::SUCCESS;
    for case in cases.filter(|case| filters.iter().all(|part| case.name().contains(part))) {
        let costs = case.measure();
        let ([a, b, c], [x, y, z]) = (costs.map(|c| c.0 * 1e3), costs.map(|c| c.1 / 1e6));
        let growth @ [ab, bc, xy, yz] = [b / a, c / b, y / x, z / y];
        let name = case.name();
        println!(
            "| {name} | {a:.1} | {b:.0} | {c:.0} | {ab:.1}, {bc:.1} | {z:.0} | {xy:.1}, {yz:.1} |"
        );
        if growth.iter().any(|growth| *growth > MOST_GROWTH) {
            eprintln!("`{name}` grows more than {MOST_GROWTH} times");
            status = ExitCode::FAILURE;
        }
    }
    status
}
