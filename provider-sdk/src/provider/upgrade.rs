//! State that another version, or another resource type, wrote.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::marker::PhantomData;

use bytes::Bytes;

use super::Context;
use crate::model::Model;
use crate::value::{Error, Result, ResultExt, Type, Value};

/// Stored state, in the shape of the schema that wrote it.
#[derive(Clone, Default)]
pub struct RawState {
    pub(crate) json: Bytes,
    /// Instead of JSON, in state from before Terraform 0.12.
    pub(crate) flatmap: HashMap<String, String>,
}

impl RawState {
    /// Reads it as a struct, ignoring the attributes that the struct lacks.
    ///
    /// # Errors
    /// If an attribute does not fit its field.
    pub fn read<M: Model>(&self) -> Result<M> {
        M::from_value(&self.decode(&M::value_type())?)
    }

    /// The JSON text; empty for state from before Terraform 0.12, which only [`read`](Self::read)
    /// understands.
    pub fn json(&self) -> &[u8] {
        &self.json
    }

    /// The JSON as a value, with every digit of its numbers.
    ///
    /// # Errors
    /// If there is no JSON.
    pub fn value(&self) -> Result<Value> {
        Value::from_plain_json(std::str::from_utf8(&self.json)?)
    }

    pub(crate) fn decode(&self, ty: &Type) -> Result<Value> {
        if self.json.is_empty() {
            Value::from_flatmap(&self.flatmap, ty)
        } else {
            Value::from_json(&self.json, ty)
        }
    }
}

impl fmt::Debug for RawState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawState").finish_non_exhaustive()
    }
}

/// The steps that bring older stored versions of a `T` up to date.
///
/// Each step leads to the next version, and the SDK chains them. A step that returns `T` itself
/// leads straight to the current version.
///
#[doc = include_str!("../../doc/upgrades.md")]
#[doc(alias("UpgradeState", "StateUpgrader", "UpgradeIdentity"))]
#[must_use]
pub struct Upgrades<T> {
    pub(crate) chain: UpgradeChain,
    target: PhantomData<fn() -> T>,
}

#[derive(Default)]
pub(crate) struct UpgradeChain(BTreeMap<u32, Step>);

/// Gives the next version as JSON.
type Rewrite = dyn Fn(&RawState) -> Result<String>;

struct Step {
    run: Box<Rewrite>,
    is_last: bool,
}

impl<T: 'static> Upgrades<T> {
    /// No steps.
    pub fn new() -> Self {
        Self { chain: UpgradeChain::default(), target: PhantomData }
    }

    /// Upgrades from `version`. `Old` and `New` are structs with `#[derive(Object)]`, and need
    /// only the fields that matter.
    pub fn step<Old: Model, New: Model>(
        self,
        version: u32,
        upgrade: impl Fn(Old) -> Result<New> + 'static,
    ) -> Self {
        let run =
            move |raw: &RawState| upgrade(raw.read()?)?.to_value()?.to_json(&New::value_type());
        self.with(
            version,
            Step { run: Box::new(run), is_last: TypeId::of::<New>() == TypeId::of::<T>() },
        )
    }

    /// Upgrades from `version` without structs. The result is stored as plain JSON.
    pub fn raw_step(
        self,
        version: u32,
        upgrade: impl Fn(&RawState) -> Result<Value> + 'static,
    ) -> Self {
        let run = move |raw: &RawState| upgrade(raw)?.to_plain_json();
        self.with(version, Step { run: Box::new(run), is_last: false })
    }

    fn with(mut self, version: u32, step: Step) -> Self {
        self.chain.0.insert(version, step);
        self
    }
}

impl<T: 'static> Default for Upgrades<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Upgrades<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Upgrades").field(&self.chain.0.keys()).finish()
    }
}

impl UpgradeChain {
    /// Whether the steps lead all the way from `version` to `current`.
    pub(crate) fn reaches(&self, version: u32, current: u32) -> Result<(), u32> {
        for version in version..current {
            if self.0.get(&version).ok_or(version)?.is_last {
                break;
            }
        }
        Ok(())
    }

    pub(crate) fn run(&self, mut raw: RawState, stored: u32, current: u32) -> Result<RawState> {
        self.reaches(stored, current).map_err(|missing| {
            Error::new(format!(
                "It was stored at version {stored}, and this provider, at version {current}, has no \
                 upgrade from version {missing}. Nothing was changed. Refresh with an older release \
                 of the provider first."
            ))
        })?;
        for (version, step) in self.0.range(stored..current) {
            let json =
                (step.run)(&raw).context(format_args!("upgrading from version {version}"))?;
            // Terraform would take null to mean that the object is gone.
            if !json.starts_with('{') {
                return Err(Error::new(format!(
                    "The upgrade from version {version} returned no object. Nothing was changed. \
                     This is a bug in the provider."
                )));
            }
            raw = RawState { json: json.into(), ..RawState::default() };
            if step.is_last {
                break;
            }
        }
        Ok(raw)
    }
}

/// The request of [`Lifecycle::move_from`](super::Lifecycle::move_from).
///
#[doc = include_str!("../../doc/move.md")]
#[doc(alias("MoveState", "StateMover"))]
pub struct Move<R> {
    /// The source's provider, such as `registry.terraform.io/hashicorp/null`.
    pub provider: String,
    /// The source's type, such as `null_resource`.
    pub type_name: String,
    /// The version of the source's state, which has not been upgraded.
    pub version: u32,
    /// The source's state.
    pub state: RawState,
    /// The version of the source's identity. Terraform 1.15 never sends it, so it is 0 there.
    pub identity_version: u32,
    /// The source's identity, if it has one.
    pub identity: Option<RawState>,
    /// Warnings, and the private data, which starts as the source's.
    pub context: Context,
    model: PhantomData<fn() -> R>,
}

/// A move, before it has a Rust type.
pub(crate) struct MoveSource {
    pub(crate) provider: String,
    pub(crate) type_name: String,
    pub(crate) version: u32,
    pub(crate) state: RawState,
    pub(crate) identity_version: u32,
    pub(crate) identity: Option<RawState>,
}

impl<R> Move<R> {
    pub(crate) fn new(source: MoveSource, context: Context) -> Self {
        let MoveSource { provider, type_name, version, state, identity_version, identity } = source;
        let model = PhantomData;
        Self { provider, type_name, version, state, identity_version, identity, context, model }
    }
}
