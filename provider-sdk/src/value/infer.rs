//! Finds the types of values where their schema allows any type.

use super::{Error, Result, Type, Value};

/// The type of `value`. It is dynamic only where nulls, unknowns or an empty collection leave
/// no choice.
pub(super) fn infer(value: &Value) -> Type {
    let children = || value.children().map(infer).collect::<Vec<_>>();
    let object = |map: &super::Map, types: Vec<Type>| {
        Type::Object(map.entries.iter().map(|(name, _)| name.to_string()).zip(types).collect())
    };
    match value {
        Value::Null | Value::Unknown(_) => Type::Dynamic,
        Value::Bool(_) => Type::Bool,
        Value::Number(_) => Type::Number,
        Value::String(_) => Type::String,
        Value::List(_) => common(children()).map_or_else(Type::Tuple, Type::List),
        Value::Set(_) => common(children()).map_or_else(Type::Tuple, Type::Set),
        Value::Tuple(_) => Type::Tuple(children()),
        Value::Map(map) => common(children()).map_or_else(|types| object(map, types), Type::Map),
        Value::Object(map) => object(map, children()),
        Value::Dynamic(dynamic) if !dynamic.ty.has_dynamic() => dynamic.ty.clone(),
        Value::Dynamic(dynamic) => {
            let mut ty = dynamic.ty.clone();
            let inferred = infer(&dynamic.value);
            if merge(&mut ty, &inferred) { reindexed(ty) } else { inferred }
        }
    }
}

/// The one type that all of `types` can be, or else `types` again.
fn common(types: Vec<Type>) -> Result<Box<Type>, Vec<Type>> {
    let mut common = Type::Dynamic;
    let agree = types.iter().all(|ty| merge(&mut common, ty));
    if agree { Ok(Box::new(reindexed(common))) } else { Err(types) }
}

fn reindexed(mut ty: Type) -> Type {
    reindex(&mut ty);
    ty
}

/// Recomputes what each object type remembers about its dynamic parts. Doing so at each `merge` or
/// `fill` would search a large type once for each small element.
fn reindex(ty: &mut Type) {
    ty.edit_children(reindex);
}

/// Fills the dynamic parts of `ty` from `other`. False if the two contradict each other.
fn merge(ty: &mut Type, other: &Type) -> bool {
    match (ty, other) {
        (_, Type::Dynamic) => true,
        (ty @ Type::Dynamic, _) => {
            ty.clone_from(other);
            true
        }
        (Type::List(a), Type::List(b))
        | (Type::Set(a), Type::Set(b))
        | (Type::Map(a), Type::Map(b)) => merge(a, b),
        (Type::Tuple(a), Type::Tuple(b)) => {
            a.len() == b.len() && a.iter_mut().zip(b).all(|(a, b)| merge(a, b))
        }
        (Type::Object(a), Type::Object(b)) => {
            let (a, b) = (&mut a.attributes, &b.attributes);
            a.len() == b.len()
                && a.iter_mut().zip(b).all(|(a, b)| a.0 == b.0 && merge(&mut a.1, &b.1))
        }
        (ty, _) => ty == other,
    }
}

/// Fills the dynamic parts of `ty`, which starts as a copy of `declared`, from `value`.
pub(super) fn narrow(ty: &mut Type, declared: &Type, value: &Value) -> Result<()> {
    fill(ty, declared, value).map(|()| reindex(ty))
}

fn fill(ty: &mut Type, declared: &Type, value: &Value) -> Result<()> {
    if !declared.has_dynamic() {
        return Ok(());
    }
    let below = |index: usize, ty: &mut Type, declared: &Type, child: &Value| {
        fill(ty, declared, child).map_err(|error| error.at(value.step_to(index)))
    };
    let mut children = value.children().enumerate();
    match (ty, declared) {
        (Type::List(ty), Type::List(declared))
        | (Type::Set(ty), Type::Set(declared))
        | (Type::Map(ty), Type::Map(declared)) => {
            children.try_for_each(|(index, child)| below(index, ty, declared, child))
        }
        (Type::Tuple(types), Type::Tuple(declared)) => children
            .zip(types.iter_mut().zip(declared))
            .try_for_each(|((index, child), (ty, declared))| below(index, ty, declared, child)),
        (Type::Object(object), Type::Object(declared)) => {
            let entries = value.as_map().into_iter().flat_map(|map| map.iter());
            entries.enumerate().try_for_each(|(index, (name, child))| {
                let Some(at) = declared.position(name.as_bytes(), index) else { return Ok(()) };
                below(index, &mut object.attributes[at].1, &declared.attributes[at].1, child)
            })
        }
        (ty, _) => {
            if merge(ty, &infer(value)) {
                return Ok(());
            }
            Err(Error::new("all elements of a collection must have the same type"))
        }
    }
}
