//! The plan hooks that generated fields may have.

use std::any::Any;

use provider_sdk::__private::{self as tables, HookFuture};
use provider_sdk::value::{Path, Value};
use provider_sdk::{Attr, Plan, Result, Untyped};

use super::provider::Client;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    /// Gives an omitted, computed field the value of its sibling `a`.
    CopyA,
    /// Gives an omitted, computed field the provider's region.
    Region,
    /// Requires replacement because of this field, whenever its sibling `a` changes.
    ReplaceWithA,
}

impl Hook {
    /// A table holds plain functions, so each field name needs its own.
    pub fn for_field(self, name: &str) -> tables::Hook {
        match name {
            "b" => self.function::<'b'>(),
            "c" => self.function::<'c'>(),
            "d" => self.function::<'d'>(),
            _ => panic!("`{name}` cannot have a hook"),
        }
    }

    fn function<const NAME: char>(self) -> tables::Hook {
        match self {
            Self::CopyA => |scope| start(scope, NAME, Self::CopyA),
            Self::Region => |scope| start(scope, NAME, Self::Region),
            Self::ReplaceWithA => |scope| start(scope, NAME, Self::ReplaceWithA),
        }
    }

    pub fn run<M>(self, plan: &Plan<M>, own: &Path) -> Result<()> {
        let sibling = Path::from("a");
        let value = match self {
            Self::CopyA => plan.planned_at(&sibling)?,
            Self::Region => plan.client().map_or(Value::UNKNOWN, Client::region),
            Self::ReplaceWithA => {
                if plan.changes_at(&sibling) {
                    plan.require_replace(own);
                }
                return Ok(());
            }
        };
        if plan.config_at(own)?.is_null() { plan.set_at(own, value) } else { Ok(()) }
    }
}

fn start(scope: Box<dyn Any>, name: char, hook: Hook) -> HookFuture {
    let run = async move |plan: Plan<Untyped>, _: Attr<Untyped, ()>| {
        hook.run(&plan, &Path::root().attribute(name.to_string()))
    };
    tables::field_hook(
        scope,
        tables::attr(""),
        move |plan, attr| async move { run(plan, attr).await },
    )
}
