//! Impls on foreign types, and those that `macro_rules!` writes, which the list of the API lacks.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use provider_sdk::prelude::*;
use provider_sdk::validate::*;
use provider_sdk::value::Value;
use provider_sdk::{Checkpoint, MacAddress, Model, Results};
use provider_sdk_testing::{Failure, Observed, State, Workspace};

use crate::words::*;

type Hasher = BuildHasherDefault<DefaultHasher>;

/// Each type is its own input, and `with` can fill a field of it.
macro_rules! models {
    ($($ty:ty),+ $(,)?) => {$(
        const _: () = {
            #[derive(Object)]
            struct Holder { field: $ty, password: WriteOnly<String> }
            fn check(input: HolderInput) -> Holder {
                let _: &$ty = &input.field;
                input.into()
            }
        };
    )+};
}

models!(
    (bool, String, Number, f32, f64, Json<serde_json::Value>), Dynamic,
    (i8, i16, i32, i64, i128, isize, Duration), (u8, u16, u32, u64, u128, usize, PathBuf, MacAddress),
    (IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr), (ipnet::IpNet, ipnet::Ipv4Net, ipnet::Ipv6Net),
    (jiff::Timestamp, jiff::civil::Date), (url::Url,), (uuid::Uuid, Option<u8>, Box<u8>, Vec<u8>, VecDeque<u8>),
    (LinkedList<u8>, Set<f64>, BTreeSet<u8>, HashSet<u8>, HashSet<u8, Hasher>),
    (BTreeMap<String, u8>, HashMap<String, u8>, HashMap<String, u8, Hasher>),
);

macro_rules! numbers {
    ($($ty:ty),+) => {$(
        const _: fn($ty) -> (Number, Value) = |number| (number.into(), number.into());
    )+};
}

numbers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

fn checks<T, Via>(_: impl Validator<T, Via>) {}

macro_rules! collections {
    ($($ty:ty),+) => {$(
        const _: () = {
            #[derive(Object)]
            struct Holder { #[tf(validate(length(1..), no_nulls()), each(range(1..)))] field: $ty }
            fn check() { checks::<$ty, ()>(length(1..)) }
        };
    )+};
}

collections!(
    Vec<u8>, VecDeque<u8>, LinkedList<u8>, Set<u8>, BTreeSet<u8>, HashSet<u8, Hasher>,
    BTreeMap<String, u8>, HashMap<String, u8, Hasher>
);

/// Each validator is in scope inside the words, and its types are inferred.
#[derive(Object)]
#[tf(validate(exactly_one_of(["text"]), at_least_one_of(["text"]), all_or_none_of(["text"])))]
struct Validated {
    #[tf(validate(length(1..), byte_length(..9), regex("a"), one_of(["a"]), none_of(["b"]).ignore_case()))]
    #[tf(validate(|_: &str| Diagnostics::new(), |_: &String| Err::<(), _>("no")))]
    text: Option<String>,
    #[tf(validate(all((range(1..), one_of([1]))), any((range(1..), range(2..))).with_all_warnings()))]
    #[tf(validate(all((range(1..), range(2..), range(3..))), any((range(1..), range(2..), range(3..)))))]
    #[tf(validate(all((range(1..), range(2..), range(3..), range(4..)))))]
    #[tf(validate(any((range(1..), range(2..), range(3..), range(4..)))))]
    #[tf(validate(all((range(1..), range(2..), range(3..), range(4..), range(5..)))))]
    #[tf(validate(any((range(1..), range(2..), range(3..), range(4..), range(5..)))))]
    number: u8,
    #[tf(validate(unique()), each(unique(), each(range(0.5..))))]
    lists: Vec<VecDeque<f64>>,
    #[tf(validate(unique()), each(keys(length(1..))))]
    maps: LinkedList<HashMap<String, u8>>,
    #[tf(validate(regex("a"), one_of(["a"]).ignore_case()))]
    url: url::Url,
}

fn validators_by_hand() {
    checks::<String, ()>(length(1..));
    checks::<String, ()>(byte_length(1..));
    let _ = length(1..).validate(&String::new());
    Field::new("a", Shape::STRING).validate::<String, _>(length(1..));
    use provider_sdk::schema::{Field, Shape};
}

fn errors(io: std::io::Error, boxed: Box<dyn std::error::Error + Send + Sync>, failure: Failure) -> [Error; 5] {
    [io.into(), boxed.into(), failure.into(), "text".into(), String::new().into()]
}

fn requests_have_debug<R: Search, M: Model>() {
    fn debug<T: Debug>() {}
    debug::<(Create<R>, Read<R>, Update<R>, Delete<R>, Import<R>, Move<R>, Plan<R>, List<R>)>();
    debug::<(Checkpoint<R>, Results<R>, Setup<M>, Fetch<M>, Open<M>, Renew<M>, Close<M>)>();
    debug::<(Invoke<M>, Preview<M>)>();
}

fn observed(value: Observed) -> [bool; 10] {
    [
        value == "a", value == *"a", value == String::new(), value == 1, value == 1_i64, value == 1_u32,
        value == 1_u64, value == 1_usize, value == 1.5, value == ["a"],
    ]
}

fn failures(tf: &mut Workspace) -> Result<State, Failure> {
    tf.try_check_no_changes()?;
    tf.try_apply()
}
