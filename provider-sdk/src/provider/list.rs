//! List resources, which `terraform query` runs.

use std::marker::PhantomData;

use tokio::sync::mpsc;

use super::{Context, Lifecycle, Resource};
use crate::model::{Model, Object, Partial};
use crate::value::{Result, Value};

/// Lists the existing objects of a resource that has an identity.
///
#[doc = include_str!("../../doc/search.md")]
#[doc(alias("ListResource"))]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how it is listed",
    note = "write `impl Search for {Self}`"
)]
pub trait Search: Lifecycle {
    /// The `config` of a `list` block: a struct with `#[derive(Object)]`.
    type Filter: Object;

    /// Sends each object that fits the filter. The SDK drops this future once Terraform has had
    /// enough, so it need not count.
    async fn list(client: &Self::Client, req: List<Self>) -> Result<()>;
}

/// The request of [`Search::list`].
///
#[doc = include_str!("../../doc/search.md")]
#[doc(alias("ListRequest"))]
#[non_exhaustive]
pub struct List<R: Search> {
    /// What the user set, with defaults.
    pub filter: <R::Filter as Model>::Input,
    /// The most results that Terraform takes, which may serve as a page size.
    pub limit: usize,
    /// Whether Terraform wants whole objects. If so, the SDK reads each one that is sent as an
    /// identity alone.
    pub include_resource: bool,
    /// Where the results go.
    pub results: Results<R>,
    /// Warnings, cancellation and the deadline.
    pub context: Context,
}

/// The request of [`ListHandler::list`](super::ListHandler::list): a [`List`] whose filter is an `F`.
///
#[doc = include_str!("../../doc/list-handler.md")]
#[non_exhaustive]
pub struct Query<R, F: Model> {
    /// What the user set, with defaults.
    pub filter: F::Input,
    /// The same, for code that reads any filter by the names of its attributes.
    pub filter_values: Partial<F>,
    /// The most results that Terraform takes, which may serve as a page size.
    pub limit: usize,
    /// Whether Terraform wants whole objects.
    pub include_resource: bool,
    /// Where the results go.
    pub results: Results<R>,
    /// Warnings, cancellation and the deadline.
    pub context: Context,
}

/// Takes a query's results one at a time, and waits while Terraform is behind.
pub struct Results<R> {
    pub(crate) found: mpsc::Sender<(String, Found)>,
    pub(crate) model: PhantomData<fn(R)>,
}

pub(crate) enum Found {
    Object(Value),
    Identity(Value),
}

impl<R: Resource> Results<R> {
    /// Sends a whole object, under a name for people to read.
    pub async fn send(&self, display_name: impl Into<String>, object: &R) {
        self.push(display_name.into(), Found::Object(object.to_tree())).await;
    }

    /// Sends an identity alone, under a name for people to read.
    pub async fn send_identity(&self, display_name: impl Into<String>, identity: &R::Identity) {
        self.push(display_name.into(), Found::Identity(R::identity_to_tree(identity))).await;
    }

    async fn push(&self, display_name: String, found: Found) {
        // The receiver goes only together with the author's future.
        let _ = self.found.send((display_name, found)).await;
    }
}
