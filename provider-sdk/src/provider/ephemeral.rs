//! Ephemeral resources.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use super::{Context, lock};
use crate::model::{Model, Object};
use crate::schema::tables::TypeName;
use crate::value::Result;

/// An ephemeral resource's schema. Implemented by [`#[derive(Ephemeral)]`](macro@crate::Ephemeral),
/// which has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an ephemeral resource",
    note = "add `#[derive(Ephemeral)]` to it"
)]
pub trait Ephemeral: Object {
    #[doc(hidden)]
    const NAME: TypeName<'static>;
}

/// Opens, renews and closes an ephemeral resource, whose values reach no plan or state.
///
/// `open` leaves what the other two need in the context's private data.
///
#[doc = include_str!("../../doc/lease.md")]
#[doc(alias("EphemeralResource"))]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how it is opened",
    note = "write `impl Lease for {Self}`"
)]
pub trait Lease: Ephemeral {
    /// The provider's client.
    type Client: Send + Sync + 'static;

    /// Makes the value: once in each plan, and again in each apply.
    async fn open(client: &Self::Client, req: Open<Self>) -> Result<Self>;

    /// Extends it, at the time that `open` or the last `renew` asked for.
    async fn renew(client: &Self::Client, req: Renew<Self>) -> Result<()> {
        let _ = (client, req);
        Ok(())
    }

    /// Gives it up. The private data is what `open` left in Terraform, and what the last `renew`
    /// left in OpenTofu.
    async fn close(client: &Self::Client, req: Close<Self>) -> Result<()> {
        let _ = (client, req);
        Ok(())
    }
}

/// The request of [`Lease::open`].
///
#[doc = include_str!("../../doc/lease.md")]
#[doc(alias("OpenRequest"))]
#[non_exhaustive]
pub struct Open<E: Model> {
    /// What the user set, with defaults.
    pub input: E::Input,
    /// Asks for a call of `renew`.
    pub renewal: Renewal,
    /// Warnings, private data, cancellation and the deadline.
    pub context: Context,
}

/// The request of [`Lease::renew`].
///
#[doc = include_str!("../../doc/lease.md")]
#[doc(alias("RenewRequest", "RenewAt"))]
pub struct Renew<E> {
    /// Asks for another call of `renew`.
    pub renewal: Renewal,
    /// Warnings, private data and cancellation.
    pub context: Context,
    pub(crate) model: PhantomData<fn() -> E>,
}

/// The request of [`Lease::close`].
///
#[doc = include_str!("../../doc/lease.md")]
#[doc(alias("CloseRequest"))]
pub struct Close<E> {
    /// Warnings, private data and cancellation.
    pub context: Context,
    pub(crate) model: PhantomData<fn() -> E>,
}

/// When Terraform is to renew an ephemeral resource that is still in use. By default, never.
#[derive(Clone, Debug)]
pub struct Renewal(Arc<Mutex<Option<SystemTime>>>);

impl Renewal {
    /// Renews at `time`.
    pub fn at(&self, time: SystemTime) {
        *lock(&self.0) = Some(time);
    }

    /// Renews once `delay` has passed.
    pub fn after(&self, delay: Duration) {
        *lock(&self.0) = SystemTime::now().checked_add(delay);
    }

    pub(crate) fn never() -> Self {
        Self(Arc::default())
    }

    pub(crate) fn time(&self) -> Option<SystemTime> {
        *lock(&self.0)
    }
}
