//! A schema as Terraform receives it.

use std::ops::RangeInclusive;

use provider_sdk::value::Type;
use provider_sdk_proto::tfplugin6::schema::{self as pb, nested_block, object};

/// The attributes and blocks of one object.
#[derive(Default)]
pub struct Block(pub Vec<Member>);

/// An attribute or a block.
pub struct Member {
    pub name: String,
    pub ty: Type,
    pub is_block: bool,
    pub is_optional: bool,
    pub is_computed: bool,
    pub is_sensitive: bool,
    pub is_write_only: bool,
    /// How many of a block there may be.
    pub count: RangeInclusive<usize>,
    /// What a block or a nested attribute holds.
    pub nested: Option<(Nesting, Block)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Nesting {
    Single,
    List,
    Set,
    Map,
}

pub(super) fn type_of(json: &[u8]) -> Type {
    Type::from_json(json).expect("the SDK writes valid types")
}

impl Block {
    pub fn new(block: &pb::Block) -> Self {
        let attributes = block.attributes.iter().map(Member::attribute);
        Self(attributes.chain(block.block_types.iter().map(Member::block)).collect())
    }

    pub fn value_type(&self) -> Type {
        Type::Object(self.0.iter().map(|member| (member.name.clone(), member.ty.clone())).collect())
    }

    fn nested_type(&self, nesting: Nesting) -> Type {
        let object = self.value_type();
        match nesting {
            Nesting::Single => object,
            Nesting::List => Type::List(object.into()),
            Nesting::Set => Type::Set(object.into()),
            Nesting::Map => Type::Map(object.into()),
        }
    }
}

impl Member {
    fn attribute(attribute: &pb::Attribute) -> Self {
        let nested = attribute.nested_type.as_ref().map(|object| {
            let nesting = match object.nesting() {
                object::NestingMode::List => Nesting::List,
                object::NestingMode::Set => Nesting::Set,
                object::NestingMode::Map => Nesting::Map,
                _ => Nesting::Single,
            };
            (nesting, Block(object.attributes.iter().map(Self::attribute).collect()))
        });
        Self {
            name: attribute.name.clone(),
            ty: match &nested {
                Some((nesting, block)) => block.nested_type(*nesting),
                None => type_of(&attribute.r#type),
            },
            is_block: false,
            is_optional: attribute.optional,
            is_computed: attribute.computed,
            is_sensitive: attribute.sensitive,
            is_write_only: attribute.write_only,
            count: 0..=usize::MAX,
            nested,
        }
    }

    fn block(nested: &pb::NestedBlock) -> Self {
        let nesting = match nested.nesting() {
            nested_block::NestingMode::List => Nesting::List,
            nested_block::NestingMode::Set => Nesting::Set,
            nested_block::NestingMode::Map => Nesting::Map,
            _ => Nesting::Single,
        };
        let block = nested.block.as_ref().map(Block::new).unwrap_or_default();
        let limit = |items: i64| usize::try_from(items).ok().filter(|items| *items > 0);
        Self {
            name: nested.type_name.clone(),
            ty: block.nested_type(nesting),
            is_block: true,
            is_optional: false,
            is_computed: false,
            is_sensitive: false,
            is_write_only: false,
            count: limit(nested.min_items).unwrap_or(0)
                ..=limit(nested.max_items).unwrap_or(usize::MAX),
            nested: Some((nesting, block)),
        }
    }

    pub fn is_computed_only(&self) -> bool {
        self.is_computed && !self.is_optional
    }
}
