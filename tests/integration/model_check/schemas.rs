//! Random schemas.

use fastrand::Rng;
use provider_sdk::__private::Words;
use provider_sdk::value::Value;

use super::edits::{Author, Editor};
use super::hooks::Hook;
use super::meaning::{has_twins, with_defaults};
use super::quirks::add_quirks;
use super::releases::add_history;
use super::script::one_of;
use super::spec::{Attr, Kind, Leaf, Node, Source};
use super::terraform::values::coalesced;

const LEAVES: [Leaf; 10] = [
    Leaf::Bool,
    Leaf::Text,
    Leaf::Text,
    Leaf::Int,
    Leaf::Int,
    Leaf::F32,
    Leaf::F64,
    Leaf::Octal,
    Leaf::Caseless,
    Leaf::Json,
];

/// What the fields around a place allow in it.
#[derive(Clone, Copy)]
struct Room {
    depth: u8,
    blocks: bool,
    dynamic: bool,
    write_only: bool,
    computed: bool,
    defaults: bool,
    replace: bool,
    replace_if: bool,
    keys: bool,
    hooks: bool,
}

/// The root object of a resource.
pub fn random_schema(rng: &mut Rng) -> Node {
    let room = Room {
        depth: [1, 1, 2, 2, 3][rng.usize(..5)],
        blocks: true,
        dynamic: true,
        write_only: true,
        computed: true,
        defaults: true,
        // Where most changes replace, few updates are tried.
        replace: rng.bool(),
        replace_if: rng.bool(),
        keys: false,
        hooks: one_in(rng, 3),
    };
    let mut attrs = fields(rng, room);
    // Only at the root does a hook see every change, whatever is unknown.
    if let [_, .., last] = &mut attrs[..]
        && room.hooks
        && last.hook.is_none()
        && one_in(rng, 4)
    {
        last.hook = Some(Hook::ReplaceWithA);
    }
    attrs.push(Attr::name());
    attrs.extend(one_in(rng, 8).then(Attr::timeouts));
    let mut root = Kind::Object(attrs).into();
    if one_in(rng, 3) {
        add_quirks(rng, &mut root, true);
    }
    if one_in(rng, 3) {
        add_history(rng, &mut root, true);
    }
    root
}

fn one_in(rng: &mut Rng, count: u8) -> bool {
    rng.u8(..count) == 0
}

fn fields(rng: &mut Rng, room: Room) -> Vec<Attr> {
    let mut attrs = Vec::new();
    for name in &["a", "b", "c", "d"][..rng.usize(1..=4)] {
        let is_key = room.keys && (attrs.is_empty() || one_in(rng, 6));
        let attr = field(rng, name, is_key, &attrs, room);
        attrs.push(attr);
    }
    attrs
}

fn field(rng: &mut Rng, name: &'static str, is_key: bool, earlier: &[Attr], room: Room) -> Attr {
    let source = match rng.u8(..16) {
        0..3 if room.computed && !is_key => Source::Computed,
        3..6 if room.computed && !is_key => Source::OptionalComputed,
        6..8 if room.defaults => Source::DefaultWith,
        8 if room.write_only && !is_key => Source::WriteOnly,
        9..11 => Source::Optional,
        _ => Source::User,
    };
    let is_block = room.blocks && room.depth > 0 && !is_key && source == Source::User && rng.bool();
    let is_stored = !matches!(source, Source::Computed | Source::WriteOnly);
    let inner = Room {
        blocks: is_block,
        // No pairing of a set foresees what hooks set in an object that some elements omit.
        hooks: room.hooks && source != Source::OptionalComputed,
        write_only: room.write_only && matches!(source, Source::User | Source::Optional) && !is_key,
        computed: room.computed
            && !is_key
            && !matches!(source, Source::DefaultWith | Source::WriteOnly),
        defaults: room.defaults && is_stored,
        replace: room.replace && is_stored,
        replace_if: room.replace_if && is_stored,
        depth: if is_key && !one_in(rng, 6) { 0 } else { room.depth },
        ..room
    };
    let is_plain = !is_block && one_in(rng, 8);
    let node = match is_block {
        true => block(rng, inner),
        false => node(rng, if is_plain { inner.plain() } else { inner }),
    };
    let mut attr = Attr::new(name, node).from(source);
    let has_zero = attr.node.element().is_some()
        || matches!(attr.node.kind, Kind::Leaf(Leaf::Bool | Leaf::Text | Leaf::Int));
    match attr.source {
        Source::Optional if has_zero => attr.node.nullable = false,
        Source::Optional => attr.source = Source::User,
        Source::WriteOnly if matches!(attr.node.kind, Kind::Set(_)) => {
            attr.node = Leaf::Text.into()
        }
        Source::DefaultWith if room.computed && !is_key && one_in(rng, 4) => {
            attr = Attr::new(name, Leaf::Text).from(Source::DefaultFrom);
        }
        Source::DefaultWith => choose_default(rng, &mut attr, earlier),
        _ => {}
    }
    if attr.is_computed() && room.hooks && !earlier.is_empty() && rng.bool() {
        choose_hook(rng, &mut attr, &earlier[0]);
    } else if attr.is_computed() {
        match rng.u8(..3) {
            0 => attr.words |= Words::STABLE,
            1 => attr.depends_on = earlier.iter().filter(|_| rng.bool()).map(|a| a.name).collect(),
            _ => {}
        }
    }
    let replace_rarity = if attr.hook.is_some() { 2 } else { 5 };
    let words = [
        (is_key, Words::KEY),
        (is_block, Words::BLOCK),
        (is_plain && attr.is_nested(), Words::OBJECT_TYPE),
        (room.replace && is_stored && one_in(rng, replace_rarity), Words::REPLACE),
        (one_in(rng, 30), Words::SENSITIVE),
    ];
    attr.words |= words.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| word).sum::<u32>();
    let is_int = matches!(attr.node.kind, Kind::Leaf(Leaf::Int));
    attr.replace_if = room.replace_if && is_stored && is_int && !attr.is(Words::REPLACE);
    attr
}

fn choose_hook(rng: &mut Rng, attr: &mut Attr, first: &Attr) {
    let can_copy = first.source == Source::User
        && !first.node.nullable
        && matches!(first.node.kind, Kind::Leaf(_));
    if can_copy && rng.bool() {
        attr.node = first.node.clone();
        attr.hook = Some(Hook::CopyA);
    } else {
        attr.node = Leaf::Text.into();
        attr.hook = Some(Hook::Region);
    }
}

fn choose_default(rng: &mut Rng, attr: &mut Attr, earlier: &[Attr]) {
    attr.node.nullable = false;
    if let Some(first @ Attr { source: Source::User, node, .. }) = earlier.first()
        && matches!(node.kind, Kind::Leaf(_))
        && !node.nullable
        && one_in(rng, 3)
    {
        attr.node = first.node.clone();
        return;
    }
    attr.source = loop {
        let value = coalesced(Editor { rng, author: Author::Server }.fresh(&attr.node));
        if !has_twins(&attr.node, &with_defaults(&attr.node, &value, &Value::UNKNOWN)) {
            break Source::Default(value);
        }
    };
}

impl Room {
    /// Inside a type whose fields Terraform does not see.
    fn plain(self) -> Self {
        Self { blocks: false, write_only: false, computed: false, defaults: false, ..self }
    }

    fn deeper(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), keys: false, ..self }
    }
}

fn object(rng: &mut Rng, room: Room) -> Node {
    Kind::Object(fields(rng, room)).into()
}

fn enumeration(rng: &mut Rng, room: Room) -> Node {
    let room = Room { blocks: false, write_only: false, computed: false, ..room.deeper() };
    one_of(["a", "b"].map(|name| Attr::new(name, node(rng, room))))
}

fn block(rng: &mut Rng, room: Room) -> Node {
    match rng.u8(..6) {
        0 => Node { nullable: rng.bool(), ..object(rng, room.deeper()) },
        1 => {
            let room = Room { dynamic: false, ..room.deeper() };
            Kind::One(Box::new(Node { nullable: rng.bool(), ..object(rng, room) })).into()
        }
        _ => collection(rng, room, object),
    }
}

fn collection(rng: &mut Rng, room: Room, element: fn(&mut Rng, Room) -> Node) -> Node {
    let room = Room { dynamic: false, ..room.deeper() };
    let keys = one_in(rng, 3);
    let sequence = Room { keys, replace_if: room.replace_if && keys, ..room };
    Node::from(match rng.u8(..5) {
        0 => Kind::Map(element(rng, room).into()),
        1 | 2 => Kind::List(element(rng, sequence).into()),
        _ => Kind::Set(element(rng, Room { write_only: false, ..sequence }).into()),
    })
}

fn node(rng: &mut Rng, room: Room) -> Node {
    let mut node = match rng.u8(..16) {
        0..4 if room.depth > 0 => collection(rng, room, |rng, room| {
            let element = object(rng, room);
            // Terraform crashes when it looks for write-only or sensitive values in a null element.
            let may_be_null =
                !element.any(&|attr| attr.source == Source::WriteOnly || attr.is(Words::SENSITIVE));
            Node { nullable: may_be_null && one_in(rng, 8), ..element }
        }),
        10 if room.depth > 0 && rng.bool() => enumeration(rng, room),
        4 | 5 if room.depth > 0 => object(rng, room.deeper()),
        6 if room.depth > 0 => {
            Kind::Tuple((0..2).map(|_| node(rng, room.deeper().plain())).collect()).into()
        }
        7 | 8 if room.depth > 0 || one_in(rng, 2) => {
            collection(rng, Room { replace_if: false, ..room.plain() }, node)
        }
        9 if room.dynamic => Leaf::Dynamic.into(),
        _ => LEAVES[rng.usize(..LEAVES.len())].into(),
    };
    node.nullable = one_in(rng, 3);
    node
}
