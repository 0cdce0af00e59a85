//! Random values, and random changes to them. Each type has few values, so that they often meet.

use fastrand::Rng;
use provider_sdk::__private::Words;
use provider_sdk::value::{Dynamic, Map, Number, Value};

use super::spec::{Attr, Kind, Leaf, Node, Source};
use super::terraform::values::{children_mut, get, get_mut, is_empty};

const LONGEST: usize = 4;

pub const MAP_KEYS: [&str; 3] = ["k", "l", "m"];

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// Writes configurations, which omit things.
    User,
    /// Holds whole objects.
    Server,
}

pub struct Editor<'a> {
    pub rng: &'a mut Rng,
    pub author: Author,
}

/// For each meaning, its spellings.
fn spellings(leaf: Leaf) -> [&'static [&'static str]; 3] {
    match leaf {
        Leaf::Text => [&["x"], &["y"], &[""]],
        Leaf::Duration => [&["10m"], &["1h"], &["90m"]],
        Leaf::Int => [&["0"], &["1"], &["2"]],
        Leaf::F32 => [&["0.1", "0.100000001"], &["2", "2.00000001"], &["33.333332", "33.3333333"]],
        Leaf::F64 => {
            [&["0.1", "0.10000000000000000001"], &["2"], &["0.5", "0.50000000000000000001"]]
        }
        Leaf::Octal => [&["7", "07", "0007"], &["644", "0644"], &["1", "001", "0001"]],
        Leaf::Caseless => [&["ab", "AB", "a-b"], &["c", "C"], &["d", "D-"]],
        Leaf::Json => [&["[1,2]", "[1, 2]"], &["[]", "[ ]"], &["[3]", " [3]"]],
        Leaf::Bool | Leaf::Dynamic => unreachable!("{leaf:?} is not spelt as text"),
    }
}

pub fn spelt(leaf: Leaf, text: &str) -> Value {
    match leaf {
        Leaf::Int | Leaf::F32 | Leaf::F64 => Value::Number(text.parse().unwrap()),
        _ => text.into(),
    }
}

pub fn empty(node: &Node) -> Value {
    match node.kind {
        Kind::Set(_) => Value::Set(Vec::new()),
        Kind::Map(_) => Value::Map(Map::new()),
        _ => Value::List(Vec::new()),
    }
}

/// What an `optional` field does not tell from null.
pub fn zero(node: &Node) -> Value {
    match node.kind {
        Kind::Leaf(Leaf::Bool) => false.into(),
        Kind::Leaf(Leaf::Text) => "".into(),
        Kind::Leaf(_) => 0.into(),
        _ => empty(node),
    }
}

impl Editor<'_> {
    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn fresh(&mut self, node: &Node) -> Value {
        if node.nullable && self.one_in(4) {
            return Value::Null;
        }
        match &node.kind {
            Kind::Leaf(Leaf::Bool) => self.rng.bool().into(),
            Kind::Leaf(Leaf::Dynamic) => {
                let text = Value::from(self.pick(&["x", "y"]));
                let value = match self.rng.u8(..4) {
                    0 => text,
                    1 if self.rng.bool() => 1.into(),
                    1 => self.any_float(Leaf::F64),
                    2 => Value::List(vec![text, "z".into()]),
                    _ => Value::Map([("k", text)].into_iter().collect()),
                };
                let mut value = Dynamic::new(value).into();
                self.respell(node, &mut value);
                value
            }
            Kind::Leaf(Leaf::Text) if self.one_in(10) => "é".into(),
            Kind::Leaf(leaf @ (Leaf::F32 | Leaf::F64)) if self.one_in(4) => self.any_float(*leaf),
            Kind::Object(attrs) if node.is_enum => {
                let chosen = self.rng.usize(..attrs.len());
                let variants = attrs.iter().enumerate().map(|(at, attr)| {
                    (
                        attr.name,
                        if at == chosen { self.fresh(&attr.node.present()) } else { Value::Null },
                    )
                });
                Value::Object(variants.collect())
            }
            Kind::Leaf(leaf) => {
                let spellings = self.pick(&spellings(*leaf));
                spelt(*leaf, self.pick(spellings))
            }
            Kind::Object(attrs) => Value::Object(
                attrs.iter().map(|attr| (attr.name, self.fresh_field(attr))).collect(),
            ),
            Kind::Tuple(nodes) => Value::Tuple(nodes.iter().map(|node| self.fresh(node)).collect()),
            Kind::One(element) => Value::List(
                Some(self.fresh(element)).into_iter().filter(|v| !v.is_null()).collect(),
            ),
            _ => {
                let mut value = empty(node);
                (0..self.rng.u8(..4)).for_each(|_| self.add(node, &mut value));
                value
            }
        }
    }

    /// Any finite float, from its bits.
    fn any_float(&mut self, leaf: Leaf) -> Value {
        let number = match leaf {
            Leaf::F32 => Number::from_f32(f32::from_bits(self.rng.u32(..))),
            _ => Number::from_f64(f64::from_bits(self.rng.u64(..))),
        };
        number.filter(Number::is_finite).map_or_else(|| self.any_float(leaf), Value::Number)
    }

    fn omits(&mut self, attr: &Attr) -> bool {
        match attr.source {
            _ if self.author == Author::Server => attr.is(Words::TIMEOUTS),
            Source::User | Source::WriteOnly => false,
            Source::Computed => true,
            Source::Optional => self.one_in(4),
            _ => self.rng.bool(),
        }
    }

    pub fn fresh_field(&mut self, attr: &Attr) -> Value {
        if self.omits(attr) { Value::Null } else { self.fresh(&attr.node) }
    }

    /// Adds an element, which is often a near copy of another.
    fn add(&mut self, node: &Node, collection: &mut Value) {
        let element = node.child(0);
        match collection {
            Value::Map(map) => drop(map.insert(self.pick(&MAP_KEYS), self.fresh(element))),
            Value::List(items) | Value::Set(items) if items.len() < LONGEST => {
                let item = match self.rng.choice(items.iter()).cloned() {
                    Some(mut copy) if !node.is_keyed() && self.one_in(3) => {
                        self.edit(element, &mut copy);
                        copy
                    }
                    _ => self.fresh(element),
                };
                let twin = |other: &Value| super::meaning::same_key(element, other, &item);
                // Some twins stay, for validation to refuse.
                if !(node.is_keyed() && items.iter().any(twin)) || self.one_in(20) {
                    items.insert(self.rng.usize(..=items.len()), item);
                }
            }
            _ => {}
        }
    }

    /// Changes one place.
    pub fn edit(&mut self, node: &Node, value: &mut Value) {
        let is_root = node.attrs().iter().any(|attr| attr.is(Words::IDENTITY));
        if !is_root && (value.is_null() || matches!(node.kind, Kind::Leaf(_)) || self.one_in(10)) {
            *value = self.fresh(node);
            return;
        }
        if node.is_enum {
            let chosen = node.attrs().iter().find(|attr| !get(value, attr.name).is_null());
            match chosen.filter(|_| self.rng.bool()) {
                Some(attr) => self.edit(&attr.node.present(), get_mut(value, attr.name)),
                None => *value = self.fresh(node),
            }
            return;
        }
        if let Kind::Object(attrs) = &node.kind {
            let editable: Vec<_> = attrs.iter().filter(|attr| !attr.is(Words::IDENTITY)).collect();
            let attr = self.pick(&editable);
            let field = get_mut(value, attr.name);
            match self.omits(attr) {
                true => *field = Value::Null,
                false => self.edit(&attr.node, field),
            }
            return;
        }
        let is_fixed = matches!(node.kind, Kind::Tuple(_) | Kind::One(_));
        let was_empty = is_empty(value);
        match (self.rng.u8(..7), &mut *value) {
            (_, Value::List(items)) if is_fixed && (items.is_empty() || self.one_in(4)) => {
                *value = self.fresh(node);
            }
            (0, Value::List(items)) => self.rng.shuffle(items),
            (1, Value::List(items) | Value::Set(items)) if !is_fixed && !items.is_empty() => {
                items.remove(self.rng.usize(..items.len()));
            }
            (1, Value::Map(map)) => drop(map.remove(self.pick(&MAP_KEYS))),
            (choice, _) if !is_fixed && (choice == 2 || was_empty) => self.add(node, value),
            _ => {
                let mut children = children_mut(value);
                let at = self.rng.usize(..children.len());
                match &node.kind {
                    // The list is empty, rather than its block null.
                    Kind::One(element) if element.nullable => {
                        self.edit(&element.present(), children[at]);
                    }
                    _ => self.edit(node.child(at), children[at]),
                }
            }
        }
    }

    /// Changes nothing that has a meaning.
    pub fn respell(&mut self, node: &Node, value: &mut Value) {
        match &node.kind {
            _ if value.is_null() => {}
            // Terraform composes the user's text before a provider sees it.
            Kind::Leaf(Leaf::Text) if self.author == Author::Server && self.rng.bool() => {
                *value = value.as_str().unwrap().replace('é', "e\u{301}").into();
            }
            Kind::Leaf(Leaf::Bool | Leaf::Text | Leaf::Int | Leaf::Duration) => {}
            Kind::Leaf(Leaf::Dynamic) => {
                let respelt = match (value.as_slice(), value.as_map(), self.rng.bool()) {
                    (Some(items), _, true) => Value::List(items.to_vec()),
                    (Some(items), _, false) => Value::Tuple(items.to_vec()),
                    (_, Some(map), true) => Value::Map(map.clone()),
                    (_, Some(map), false) => Value::Object(map.clone()),
                    _ => return,
                };
                *value = Dynamic::new(respelt).into();
            }
            Kind::Leaf(leaf) => {
                let is_it = |text: &&str| spelt(*leaf, text) == *value;
                let all = spellings(*leaf).into_iter().find(|all| all.iter().any(is_it));
                *value = match (all, leaf) {
                    (Some(all), _) => spelt(*leaf, self.pick(all)),
                    (None, Leaf::F32) => self.with_any_digits(value.as_number().unwrap().to_f32()),
                    (None, _) => self.with_any_digits(value.as_number().unwrap().to_f64()),
                };
            }
            Kind::Object(attrs) => {
                for attr in attrs {
                    let field = get_mut(value, attr.name);
                    if attr.source == Source::Optional
                        && (field.is_null() || *field == zero(&attr.node))
                    {
                        *field = if self.rng.bool() { zero(&attr.node) } else { Value::Null };
                    }
                    self.respell(&attr.node, field);
                }
            }
            _ => {
                for (at, item) in children_mut(value).into_iter().enumerate() {
                    self.respell(node.child(at), item);
                }
                match value {
                    Value::Set(items) => self.rng.shuffle(items),
                    Value::List(items) if node.is_unordered => self.rng.shuffle(items),
                    _ => {}
                }
            }
        }
    }

    /// The fewest digits that give this float, or more than it has.
    fn with_any_digits(&mut self, float: impl std::fmt::LowerExp) -> Value {
        let text = if self.rng.bool() { format!("{float:e}") } else { format!("{float:.21e}") };
        Value::Number(text.parse().unwrap())
    }

    /// Turns a stored object into a configuration that asks for it, as people do after an import.
    pub fn adopt(&mut self, node: &Node, value: &mut Value) {
        match &node.kind {
            _ if value.is_null() => {}
            Kind::Leaf(_) => {}
            Kind::Object(attrs) => {
                for attr in attrs {
                    let field = get_mut(value, attr.name);
                    // The API lacks these after an update under `ignore_changes`.
                    if (attr.source == Source::WriteOnly || attr.is(Words::UNRETURNED))
                        && !attr.is_computed()
                        && field.is_null()
                    {
                        *field = self.fresh(&attr.node);
                    }
                    let may_omit = attr.is_computed()
                        || matches!(&attr.source, Source::Default(default) if default == field);
                    match may_omit && self.omits(attr) {
                        true => *field = Value::Null,
                        false => self.adopt(&attr.node, field),
                    }
                }
            }
            _ => (children_mut(value).into_iter().enumerate())
                .for_each(|(at, item)| self.adopt(node.child(at), item)),
        }
    }

    /// Makes some parts unknown, as far as the language can.
    pub fn hide(&mut self, node: &Node, value: &mut Value, is_block: bool) {
        match &node.kind {
            _ if value.is_null() => {}
            Kind::Leaf(_) => {}
            Kind::Object(attrs) => {
                for attr in attrs {
                    let (field, is_block) = (get_mut(value, attr.name), attr.is(Words::BLOCK));
                    let is_fixed = attr.source == Source::Computed
                        || attr.is(Words::IDENTITY)
                        || is_block && attr.node.element().is_none();
                    let rarity = if matches!(attr.node.kind, Kind::Leaf(_)) { 5 } else { 12 };
                    match !is_fixed && self.one_in(rarity) {
                        true => *field = Value::UNKNOWN,
                        false => self.hide(&attr.node, field, is_block),
                    }
                }
            }
            _ => {
                for (at, item) in children_mut(value).into_iter().enumerate() {
                    match !is_block && self.one_in(12) {
                        true => *item = Value::UNKNOWN,
                        false => self.hide(node.child(at), item, false),
                    }
                }
            }
        }
    }
}
