//! Data sources.

use super::Context;
use crate::model::{Model, Object, Partial};
use crate::schema::tables::TypeName;
use crate::value::{Result, Value};

/// A data source's schema. Implemented by [`#[derive(DataSource)]`](macro@crate::DataSource),
/// which has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a data source",
    note = "add `#[derive(DataSource)]` to it"
)]
pub trait DataSource: Object {
    #[doc(hidden)]
    const NAME: TypeName<'static>;
}

/// Reads a data source.
///
#[doc = include_str!("../../doc/lookup.md")]
#[doc(alias("DataSourceWithConfigure"))]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how it is read",
    note = "write `impl Lookup for {Self}`"
)]
pub trait Lookup: DataSource {
    /// The provider's client.
    type Client: Send + Sync + 'static;

    /// Finds what the input describes.
    async fn read(client: &Self::Client, req: Fetch<Self>) -> Result<Self>;
}

/// The request of [`Lookup::read`].
///
#[doc = include_str!("../../doc/lookup.md")]
#[non_exhaustive]
pub struct Fetch<D: Model> {
    /// What the user set, with defaults.
    pub input: D::Input,
    /// Warnings, cancellation and the deadline.
    pub context: Context,
    pub(crate) known: Partial<D>,
}

impl<D: Model> Fetch<D> {
    pub(crate) fn new(input: &Value, context: Context) -> Result<Self> {
        Ok(Self { input: D::input_from_value(input)?, context, known: Partial::new(input.clone()) })
    }
}
