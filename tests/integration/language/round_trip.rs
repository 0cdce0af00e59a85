//! Model to value to bytes and back is the identity, in both codecs.

use std::fmt::Debug;

use fastrand::Rng;
use provider_sdk::Model;
use provider_sdk::prelude::*;
use provider_sdk::value::Value;

use super::models::nesting::*;
use super::models::types::{Collections, Color, Scalars};

trait Random {
    fn random(rng: &mut Rng) -> Self;
}

fn any<T: Random>(rng: &mut Rng) -> T {
    T::random(rng)
}

fn several<T: Random, C: FromIterator<T>>(rng: &mut Rng) -> C {
    (0..rng.u8(..4)).map(|_| any(rng)).collect()
}

macro_rules! random {
    ($([$($generics:tt)*] $ty:ty => |$rng:pat_param| $value:expr;)+) => {$(
        impl<$($generics)*> Random for $ty {
            fn random($rng: &mut Rng) -> Self {
                $value
            }
        }
    )+};
}

macro_rules! random_integers {
    ($($ty:ident)+) => {$(random! {
        [] $ty => |rng| match rng.u8(..4) {
            0 => Self::MIN,
            1 => Self::MAX,
            _ => rng.$ty(..) >> rng.u32(..Self::BITS),
        };
    })+};
}

macro_rules! random_structs {
    ($($ty:ident { $($field:ident)+ })+) => {
        random! { $([] $ty => |rng| Self { $($field: any(rng)),+ };)+ }
    };
}

random_integers!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128);

random! {
    [] bool => |rng| rng.bool();
    // Only composed characters, since Terraform normalises text.
    [] String => |rng| (0..rng.u8(..5)).filter_map(|_| rng.choice(['a', 'é', '"', '\\', '\0', '🦀'])).collect();
    [] f32 => |rng| Some(Self::from_bits(rng.u32(..))).filter(|f| f.is_finite()).unwrap_or(0.1);
    [] f64 => |rng| Some(Self::from_bits(rng.u64(..))).filter(|f| f.is_finite()).unwrap_or(0.1);
    [] Number => |rng| format!("{}.{}", any::<i128>(rng), any::<u128>(rng)).parse().unwrap();
    [] Dynamic => |rng| Self::from_serde(&any::<(String, i64, Vec<bool>)>(rng)).unwrap();
    [] Color => |rng| [Self::Red, Self::DarkBlue, Self::Green][rng.usize(..3)];
    [] Nothing => |_| Self {};
    [] Target => |rng| if rng.bool() { Self::Remote(any(rng)) } else { Self::Name(any(rng)) };
    [] Source => |rng| match rng.u8(..4) {
        0 => Self::Url(any(rng)),
        1 => Self::Remote(any(rng)),
        2 => Self::Inline { text: any(rng), r#type: any(rng) },
        _ => Self::Absent,
    };
    [T: Random] Option<T> => |rng| (rng.u8(..4) > 0).then(|| any(rng));
    [T: Random] Box<T> => |rng| Self::new(any(rng));
    [A: Random, B: Random] (A, B) => |rng| (any(rng), any(rng));
    [A: Random, B: Random, C: Random] (A, B, C) => |rng| (any(rng), any(rng), any(rng));
    [T: Random] Vec<T> => |rng| several(rng);
    [T: Random] Set<T> => |rng| several(rng);
    [T: Random] std::collections::VecDeque<T> => |rng| several(rng);
    [T: Random] std::collections::LinkedList<T> => |rng| several(rng);
    [T: Random + Ord] std::collections::BTreeSet<T> => |rng| several(rng);
    [] std::collections::HashSet<String> => |rng| several(rng);
    [T: Random] std::collections::BTreeMap<String, T> => |rng| several(rng);
    [T: Random] std::collections::HashMap<String, T> => |rng| several(rng);
}

random_structs! {
    Scalars { bool string i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 number dynamic boxed tuple color }
    Collections {
        vec deque linked set btree_set hash_set btree_map hash_map sparse deep
        loose_list loose_set loose_map
    }
    Nested { single list set map sparse plain plain_list grid nothing nothings source tree anything labels }
    Blocks { single list set map lone group nothing target counted }
    Counted { list set lone single }
    Endpoint { host port }
    Tree { branches }
    Branch { leaves }
    Labels { label more }
    MoreLabels { remark }
    Anything { value }
    Group { name member }
}

fn check<M: Model + Random + PartialEq + Debug>() {
    let ty = M::value_type();
    for seed in 0..200 {
        let model: M = any(&mut Rng::with_seed(seed));
        let value = model.to_value().unwrap();
        let through_msgpack = Value::from_msgpack(&value.to_msgpack(&ty).unwrap(), &ty).unwrap();
        let through_json = Value::from_json(value.to_json(&ty).unwrap().as_bytes(), &ty).unwrap();
        assert_eq!(M::from_value(&through_msgpack).unwrap(), model, "msgpack, seed {seed}");
        assert_eq!(M::from_value(&through_json).unwrap(), model, "JSON, seed {seed}");
    }
}

#[test]
fn scalars() {
    check::<Scalars>();
}

#[test]
fn collections() {
    check::<Collections>();
}

#[test]
fn nested_attributes() {
    check::<Nested>();
}

#[test]
fn blocks() {
    check::<Blocks>();
}
