//! Whether a Rust struct can read a block that the child describes.
//!
//! Only names, types and nesting count. SDKv2 calls a required argument optional whenever its
//! environment variable is set, so the flags may differ from one run to the next.

use provider_sdk_proto::tfplugin6::schema::{Attribute, Block, nested_block, object};

use crate::value::Type;

/// A sentence for each attribute of `rust` that the child's block lacks, or has with another type.
pub(super) fn misfits(rust: &Type, childs: &Block) -> Vec<String> {
    let mut found = Vec::new();
    compare("", rust, &block_type(childs), &mut found);
    found
}

fn compare(path: &str, rust: &Type, childs: &Type, found: &mut Vec<String>) {
    match (rust, childs) {
        (Type::Object(rust), Type::Object(childs)) => {
            for (name, ty) in rust.iter() {
                let path = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
                match childs.get(name) {
                    Some(childs) => compare(&path, ty, childs, found),
                    None => found.push(format!(
                        "The Rust struct has `{path}`, and the fallback does not. Remove the \
                         field, or give it the fallback's name."
                    )),
                }
            }
        }
        (Type::List(rust), Type::List(childs))
        | (Type::Set(rust), Type::Set(childs))
        | (Type::Map(rust), Type::Map(childs))
            if matches!((&**rust, &**childs), (Type::Object(_), Type::Object(_))) =>
        {
            compare(path, rust, childs, found);
        }
        _ if rust == childs => {}
        _ => found.push(format!(
            "`{path}` is {rust} in the Rust struct, and {childs} in the fallback. Give the field \
             the fallback's type."
        )),
    }
}

fn block_type(block: &Block) -> Type {
    use nested_block::NestingMode::{List, Map, Set};
    let blocks = block.block_types.iter().map(|nested| {
        let inner = block_type(nested.block.as_ref().unwrap_or(&Block::default()));
        let ty = match nested.nesting() {
            List => Type::List(inner.into()),
            Set => Type::Set(inner.into()),
            Map => Type::Map(inner.into()),
            _ => inner,
        };
        (nested.type_name.clone(), ty)
    });
    Type::Object(block.attributes.iter().map(named_type).chain(blocks).collect())
}

fn named_type(attribute: &Attribute) -> (String, Type) {
    use object::NestingMode::{List, Map, Set};
    let name = attribute.name.clone();
    let Some(nested) = &attribute.nested_type else {
        // Terraform itself reports a type that cannot be read.
        return (name, Type::from_json(&attribute.r#type).unwrap_or(Type::Dynamic));
    };
    let inner = Type::Object(nested.attributes.iter().map(named_type).collect());
    let ty = match nested.nesting() {
        List => Type::List(inner.into()),
        Set => Type::Set(inner.into()),
        Map => Type::Map(inner.into()),
        _ => inner,
    };
    (name, ty)
}
