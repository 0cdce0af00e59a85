//! What a plan hook sees and may change.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::{AnyClient, Context};
use crate::model::{Attr, Maybe, Model};
use crate::plan::{Draft, Scope, equivalent_field};
use crate::schema::Schema;
use crate::schema::tables::HookFuture;
use crate::value::{Error, NULL, Path, Result, Type, Value};

/// One resource's plan, which its hooks take turns on.
pub(crate) struct SharedPlan {
    pub(crate) ty: Arc<Type>,
    pub(crate) config: Rc<Value>,
    pub(crate) desired: Rc<Value>,
    pub(crate) draft: RefCell<Draft>,
    pub(crate) client: Option<AnyClient>,
    pub(crate) context: Context,
}

/// The object in the plan that a hook is about.
#[derive(Clone)]
pub(crate) struct PlanScope {
    pub(crate) plan: Rc<SharedPlan>,
    pub(crate) schema: &'static Schema,
    pub(crate) path: Path,
    pub(crate) prior: Rc<Value>,
}

/// The request of a plan hook, about the resource or the nested struct `M`.
///
/// Defaults are filled in, and computed values are still those of the prior state. They become
/// unknown afterwards if anything changes, except those that a hook set. Terraform plans again
/// at apply, and a hook must then set the same values.
///
#[doc = include_str!("../../doc/plan.md")]
#[doc(alias("ModifyPlan", "PlanModifier", "CustomizeDiff"))]
pub struct Plan<M> {
    /// Warnings, private data and cancellation.
    pub context: Context,
    scope: PlanScope,
    model: PhantomData<fn() -> M>,
}

impl<M> Plan<M> {
    pub(crate) fn new(scope: PlanScope) -> Self {
        Self { context: scope.plan.context.clone(), scope, model: PhantomData }
    }

    /// Whether the object is new, or replaces an old one.
    pub fn is_create(&self) -> bool {
        self.scope.prior.is_null()
    }

    /// Whether the resource is to be destroyed. Configuration and plan are then null, and stay so.
    pub fn is_destroy(&self) -> bool {
        self.scope.plan.config.is_null()
    }

    /// The provider's client, if it is a `C` and the provider's configuration is known.
    pub fn client<C: 'static>(&self) -> Option<&C> {
        self.scope.plan.client.as_deref()?.downcast_ref()
    }

    /// What the user wrote at `attr`.
    ///
    /// # Errors
    /// If the value is not valid for its type.
    pub fn config<T: Model>(
        &self,
        attr: Attr<M, T>,
    ) -> Result<Maybe<<T::Present as Model>::Input>> {
        attr.read(self.own(&self.scope.plan.config), T::Present::input_from_value)
    }

    /// The prior value at `attr`.
    ///
    /// # Errors
    /// If the stored value no longer fits its type.
    pub fn prior<T: Model>(&self, attr: Attr<M, T>) -> Result<Maybe<T::Present>> {
        attr.read(&self.scope.prior, T::Present::from_value)
    }

    /// The planned value at `attr`.
    ///
    /// # Errors
    /// If the value is not valid for its type.
    pub fn planned<T: Model>(&self, attr: Attr<M, T>) -> Result<Maybe<T::Present>> {
        let draft = self.scope.plan.draft.borrow();
        attr.read(self.own(&draft.planned), T::Present::from_value)
    }

    /// Whether the user asks for something else at `attr` than there is, or for something unknown.
    pub fn changes<T: Model>(&self, attr: Attr<M, T>) -> bool {
        attr.paths().iter().any(|path| self.changes_at(path))
    }

    /// The same for an untyped path.
    pub fn changes_at(&self, path: &Path) -> bool {
        let [desired, prior] = [self.own(&self.scope.plan.desired), &self.scope.prior]
            .map(|object| object.get(path).unwrap_or(&NULL));
        self.scope.schema.locate(path).is_some_and(|(field, shape)| {
            let field = crate::schema::Field { shape, ..*field };
            !equivalent_field(&field, desired, prior, Scope::Configured)
        })
    }

    /// Plans a value for a computed field that the user did not set.
    ///
    /// # Errors
    /// If the value has no Terraform form, or an index lies past the end of its list.
    pub fn set<T: Model>(&self, attr: Attr<M, T>, value: &T) -> Result<()> {
        attr.assignments(value)?.into_iter().try_for_each(|(path, value)| self.set_at(&path, value))
    }

    /// Leaves a computed field to the apply, which makes this an update.
    ///
    /// # Errors
    /// If an index lies past the end of its list.
    pub fn set_unknown<T: Model>(&self, attr: Attr<M, T>) -> Result<()> {
        attr.paths().iter().try_for_each(|path| self.set_at(path, Value::UNKNOWN))
    }

    /// Replaces the resource, because of the value at `path`. No later hook can undo that.
    pub fn require_replace(&self, path: impl Into<Path>) {
        let path = self.scope.path.clone().join(&path.into());
        self.scope.plan.draft.borrow_mut().replace.push(path);
    }

    /// What the user wrote at an untyped path.
    ///
    /// # Errors
    /// If there is no such attribute.
    pub fn config_at(&self, path: &Path) -> Result<Value> {
        self.own(&self.scope.plan.config).get(path).cloned()
    }

    /// The prior value at an untyped path.
    ///
    /// # Errors
    /// If there is no such attribute.
    pub fn prior_at(&self, path: &Path) -> Result<Value> {
        self.scope.prior.get(path).cloned()
    }

    /// The planned value at an untyped path.
    ///
    /// # Errors
    /// If there is no such attribute.
    pub fn planned_at(&self, path: &Path) -> Result<Value> {
        self.own(&self.scope.plan.draft.borrow().planned).get(path).cloned()
    }

    /// Plans a value at an untyped path.
    ///
    /// # Errors
    /// If there is no such attribute, or the value does not convert to its type.
    pub fn set_at(&self, path: &Path, value: Value) -> Result<()> {
        if self.is_destroy() {
            return Ok(());
        }
        let path = self.scope.path.clone().join(path);
        let outcome = self.scope.plan.draft.borrow_mut().set(&self.scope.plan.ty, &path, value);
        // The runtime puts this object's path in front of a hook's error.
        outcome.map_err(Error::new)
    }

    fn own<'v>(&self, resource: &'v Value) -> &'v Value {
        resource.get(&self.scope.path).unwrap_or(&NULL)
    }
}

/// Starts a field's hook.
pub fn field_hook<M: 'static, T: 'static, F: Future<Output = Result<()>> + 'static>(
    scope: Box<dyn Any>,
    attr: Attr<M, T>,
    hook: impl FnOnce(Plan<M>, Attr<M, T>) -> F,
) -> HookFuture {
    match scope.downcast::<PlanScope>() {
        Ok(scope) => Box::pin(hook(Plan::new(*scope), attr)),
        Err(_) => Box::pin(async { Err(Error::new("A plan hook was called outside a plan.")) }),
    }
}
