//! Random types, and random values of them.

use fastrand::Rng;

use super::*;

pub fn text(rng: &mut Rng) -> String {
    const PIECES: [&str; 16] =
        ["a", "b", "0", ".", " ", "\"", "\\", "\n", "\u{1}", "$", "%", "{", "]", "/", "é", "🦀"];
    (0..rng.usize(..5)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

pub fn any_number(rng: &mut Rng) -> Number {
    let wire = |value: f64| Number::from_wire_float(value).unwrap();
    match rng.u8(..7) {
        0 => rng.i8(-3..3).into(),
        1 => (rng.i128(..) >> rng.u8(..128)).into(),
        2 => wire(f64::from(rng.i8(-12..12)) / 4.0),
        3 => number(&format!("{}e-2", i32::from(rng.i8(-12..12)) * 25)),
        4 => wire((rng.f64() - 0.5) * 10f64.powi(rng.i32(-30..30))),
        5 => Number::from_f64((rng.f64() - 0.5) * 10f64.powi(rng.i32(-30..30))).unwrap(),
        _ => number(&format!("{}.{}e{}", rng.i64(..), rng.u128(..), rng.i8(..))),
    }
}

/// Terraform's collections hold one type, so only a tuple or an object has dynamic parts here.
pub fn any_type(rng: &mut Rng, depth: u8, dynamic: bool) -> Type {
    match rng.u8(..if depth == 0 { 4 } else { 10 }) {
        0 => Type::Bool,
        1 => Type::Number,
        2 if dynamic => Type::Dynamic,
        2 | 3 => Type::String,
        4 => Type::List(any_type(rng, depth - 1, false).into()),
        5 => Type::Set(any_type(rng, depth - 1, false).into()),
        6 => Type::Map(any_type(rng, depth - 1, false).into()),
        7 => Type::Tuple((0..rng.u8(..4)).map(|_| any_type(rng, depth - 1, dynamic)).collect()),
        _ => Type::Object(
            (0..rng.u8(..5)).map(|_| (text(rng), any_type(rng, depth - 1, dynamic))).collect(),
        ),
    }
}

pub fn any_value(rng: &mut Rng, ty: &Type, unknowns: bool) -> Value {
    match (rng.u8(..10), ty) {
        (0, _) => Value::Null,
        (1, _) if unknowns => Value::Unknown(any_unknown(rng, ty)),
        (_, Type::Bool) => rng.bool().into(),
        (_, Type::Number) => any_number(rng).into(),
        (_, Type::String) => text(rng).into(),
        (_, Type::Dynamic) => {
            let ty = any_type(rng, 2, false);
            Dynamic::with_type(ty.clone(), any_value(rng, &ty, unknowns)).unwrap().into()
        }
        (_, Type::List(item) | Type::Set(item)) => {
            let items = (0..rng.u8(..4)).map(|_| any_value(rng, item, unknowns));
            Value::List(items.collect()).convert(ty).unwrap()
        }
        (_, Type::Tuple(types)) => {
            Value::Tuple(types.iter().map(|ty| any_value(rng, ty, unknowns)).collect())
        }
        (_, Type::Map(item)) => Value::Map(
            (0..rng.u8(..4)).map(|_| (text(rng), any_value(rng, item, unknowns))).collect(),
        ),
        (_, Type::Object(object)) => {
            let attribute = |(name, ty): (&str, _)| (name.to_owned(), any_value(rng, ty, unknowns));
            Value::Object(object.iter().map(attribute).collect())
        }
    }
}

fn any_unknown(rng: &mut Rng, ty: &Type) -> Unknown {
    let mut bounds = Refinements::default();
    match ty {
        Type::Dynamic => return Unknown::default(),
        Type::String => bounds.prefix = Some(text(rng)).filter(|prefix| !prefix.is_empty()),
        Type::Number => {
            let (a, b) = (any_number(rng), any_number(rng));
            bounds.lower_bound = rng.bool().then(|| ((&a).min(&b).clone(), a == b || rng.bool()));
            bounds.upper_bound = rng.bool().then(|| ((&a).max(&b).clone(), a == b || rng.bool()));
        }
        Type::List(_) | Type::Set(_) | Type::Map(_) => {
            bounds.min_length = rng.bool().then(|| rng.u64(..300));
            bounds.max_length = rng.bool().then(|| rng.u64(300..1 << 40));
        }
        _ => {}
    }
    let unknown = if rng.bool() { Unknown::NOT_NULL } else { Unknown::default() };
    if bounds == Refinements::default() { unknown } else { unknown.refine(bounds) }
}

pub fn any_path(rng: &mut Rng) -> Path {
    let step = |rng: &mut Rng| match rng.u8(..3) {
        0 => Step::Attribute(["a", "_b-1", "größe"][rng.usize(..3)].into()),
        1 => Step::Key(text(rng)),
        _ => Step::Index(rng.usize(..) >> rng.u32(..usize::BITS)),
    };
    (0..rng.u8(..5)).map(|_| step(rng)).collect()
}

/// Changes, drops or repeats a few bytes.
pub fn mutated(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.usize(1..4).min(bytes.len()) {
        let (at, other) = (rng.usize(..bytes.len()), bytes[rng.usize(..bytes.len())]);
        match rng.u8(..4) {
            0 => bytes[at] = rng.u8(..),
            1 => bytes[at] = other,
            2 => bytes.insert(at, other),
            _ => _ = bytes.remove(at),
        }
    }
    bytes
}
