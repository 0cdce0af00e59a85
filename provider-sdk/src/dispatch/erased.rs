//! Erases authors' types. This is all the code that is compiled once for each of them.

use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::Arc;

use tokio::sync::mpsc;

use super::call::Call;
use super::registry::Registry;
use crate::model::{Config, Model, Partial};
use crate::provider::{
    AnyClient, Change, Close, Context, Create, DataSource, DataSourceHandler, Delete, Fetch, Found,
    Import, Invoke, Lease, ListHandler, Move, MoveSource, Open, OwnImpl, Perform, Plan, PlanScope,
    Preview, Progress, Query, Read, Refresh, Renew, Renewal, Resource, ResourceHandler, Results,
    UntypedImpl, UntypedLookup, Update, UpgradeChain,
};
use crate::value::{Error, Result, Value};

pub(crate) type Task<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

/// A handler `H` of the type `T`, which takes and gives plain values.
pub(crate) struct Erased<T, H> {
    handler: H,
    model: PhantomData<fn() -> T>,
}

impl<T, H> Erased<T, H> {
    pub(crate) fn boxed(handler: H) -> Box<Self> {
        Box::new(Self { handler, model: PhantomData })
    }
}

/// `Server`'s type parameter rules a mismatch out.
fn typed<C: 'static>(client: &AnyClient) -> Result<&C> {
    client.downcast_ref().ok_or_else(|| Error::new("The provider's client has another type."))
}

pub(crate) trait AnyResource: Send + Sync {
    fn create<'a>(&'a self, client: &'a AnyClient, change: Change) -> Task<'a, Value>;
    fn read<'a>(&'a self, client: &'a AnyClient, refresh: Refresh) -> Task<'a, Option<Value>>;
    fn update<'a>(
        &'a self,
        client: &'a AnyClient,
        change: Change,
        prior: &'a Value,
    ) -> Task<'a, Value>;
    fn delete<'a>(
        &'a self,
        client: &'a AnyClient,
        prior: &'a Value,
        context: Context,
    ) -> Task<'a, ()>;
    fn plan<'a>(&'a self, client: Option<&'a AnyClient>, scope: PlanScope) -> Task<'a, ()>;
    fn upgrades(&self) -> UpgradeChain;
    fn import<'a>(
        &'a self,
        client: &'a AnyClient,
        id: String,
        context: Context,
    ) -> Task<'a, Option<Value>>;
    fn identity(&self, client: &AnyClient, state: &Value) -> Result<Value>;
    fn identity_upgrades(&self) -> UpgradeChain;
    fn move_from(&self, source: MoveSource, context: Context) -> Result<Option<Value>>;
}

impl<R: Resource, H: ResourceHandler<R>> AnyResource for Erased<R, H> {
    fn create<'a>(&'a self, client: &'a AnyClient, change: Change) -> Task<'a, Value> {
        Box::pin(async {
            Ok(self.handler.create(typed(client)?, Create::new(change)?).await?.to_tree())
        })
    }

    fn read<'a>(&'a self, client: &'a AnyClient, refresh: Refresh) -> Task<'a, Option<Value>> {
        Box::pin(async {
            Ok(self
                .handler
                .read(typed(client)?, Read::new(refresh)?)
                .await?
                .as_ref()
                .map(R::to_tree))
        })
    }

    fn update<'a>(
        &'a self,
        client: &'a AnyClient,
        change: Change,
        prior: &'a Value,
    ) -> Task<'a, Value> {
        Box::pin(async {
            Ok(self.handler.update(typed(client)?, Update::new(change, prior)?).await?.to_tree())
        })
    }

    fn delete<'a>(
        &'a self,
        client: &'a AnyClient,
        prior: &'a Value,
        context: Context,
    ) -> Task<'a, ()> {
        Box::pin(async { self.handler.delete(typed(client)?, Delete::new(prior, context)?).await })
    }

    fn plan<'a>(&'a self, client: Option<&'a AnyClient>, scope: PlanScope) -> Task<'a, ()> {
        Box::pin(
            self.handler.plan(client.and_then(|client| client.downcast_ref()), Plan::new(scope)),
        )
    }

    fn upgrades(&self) -> UpgradeChain {
        self.handler.upgrades().chain
    }

    fn import<'a>(
        &'a self,
        client: &'a AnyClient,
        id: String,
        context: Context,
    ) -> Task<'a, Option<Value>> {
        let request = Import { id, context, model: PhantomData };
        Box::pin(async {
            Ok(self.handler.import(typed(client)?, request).await?.as_ref().map(R::to_tree))
        })
    }

    fn identity(&self, client: &AnyClient, state: &Value) -> Result<Value> {
        Ok(R::identity_to_tree(&self.handler.identity(typed(client)?, &R::from_value(state)?)?))
    }

    fn identity_upgrades(&self) -> UpgradeChain {
        self.handler.identity_upgrades().chain
    }

    fn move_from(&self, source: MoveSource, context: Context) -> Result<Option<Value>> {
        Ok(self.handler.move_from(Move::new(source, context))?.as_ref().map(R::to_tree))
    }
}

pub(crate) trait AnyDataSource: Send + Sync {
    fn read<'a>(
        &'a self,
        call: &'a Call,
        client: &'a AnyClient,
        input: &'a Value,
    ) -> Task<'a, Value>;

    /// What it lacks in the assembled provider, as the rest of a sentence about it.
    fn fault(&self, _: &Registry) -> Option<String> {
        None
    }
}

impl<D: DataSource, H: DataSourceHandler<D>> AnyDataSource for Erased<D, H> {
    fn read<'a>(
        &'a self,
        call: &'a Call,
        client: &'a AnyClient,
        input: &'a Value,
    ) -> Task<'a, Value> {
        Box::pin(async {
            let request = Fetch::new(input, call.context.clone())?;
            Ok(self.handler.read(typed(client)?, request).await?.to_tree())
        })
    }
}

impl<H: UntypedLookup> AnyDataSource for UntypedImpl<H> {
    fn read<'a>(
        &'a self,
        call: &'a Call,
        client: &'a AnyClient,
        input: &'a Value,
    ) -> Task<'a, Value> {
        Box::pin(async {
            let request = Fetch::new(input, call.context.clone())?;
            Ok(self.0.read(typed(client)?, request).await?.0)
        })
    }
}

pub(crate) trait AnyEphemeral: Send + Sync {
    fn open<'a>(
        &self,
        client: &'a AnyClient,
        input: &'a Value,
        renewal: Renewal,
        context: Context,
    ) -> Task<'a, Value>;
    fn renew<'a>(&self, client: &'a AnyClient, renewal: Renewal, context: Context) -> Task<'a, ()>;
    fn close<'a>(&self, client: &'a AnyClient, context: Context) -> Task<'a, ()>;
}

impl<E: Lease> AnyEphemeral for Erased<E, OwnImpl> {
    fn open<'a>(
        &self,
        client: &'a AnyClient,
        input: &'a Value,
        renewal: Renewal,
        context: Context,
    ) -> Task<'a, Value> {
        Box::pin(async {
            let request = Open { input: E::input_from_value(input)?, renewal, context };
            Ok(E::open(typed(client)?, request).await?.to_tree())
        })
    }

    fn renew<'a>(&self, client: &'a AnyClient, renewal: Renewal, context: Context) -> Task<'a, ()> {
        Box::pin(async {
            E::renew(typed(client)?, Renew { renewal, context, model: PhantomData }).await
        })
    }

    fn close<'a>(&self, client: &'a AnyClient, context: Context) -> Task<'a, ()> {
        Box::pin(async { E::close(typed(client)?, Close { context, model: PhantomData }).await })
    }
}

pub(crate) trait AnyAction: Send + Sync {
    fn plan<'a>(
        &self,
        client: Option<&'a AnyClient>,
        config: Value,
        context: Context,
    ) -> Task<'a, ()>;
    fn invoke<'a>(
        &self,
        client: &'a AnyClient,
        input: &'a Value,
        progress: Progress,
    ) -> Task<'a, ()>;
}

impl<A: Perform> AnyAction for Erased<A, OwnImpl> {
    fn plan<'a>(
        &self,
        client: Option<&'a AnyClient>,
        config: Value,
        context: Context,
    ) -> Task<'a, ()> {
        let request = Preview { config: Config::new(config), context };
        Box::pin(A::plan(client.and_then(|client| client.downcast_ref()), request))
    }

    fn invoke<'a>(
        &self,
        client: &'a AnyClient,
        input: &'a Value,
        progress: Progress,
    ) -> Task<'a, ()> {
        Box::pin(async {
            let context = progress.context.clone();
            let request = Invoke { input: A::input_from_value(input)?, progress, context };
            A::invoke(typed(client)?, request).await
        })
    }
}

/// A query, before it has a Rust type.
pub(crate) struct AnyQuery {
    pub(super) filter: Value,
    pub(super) limit: usize,
    pub(super) include_resource: bool,
    pub(super) found: mpsc::Sender<(String, Found)>,
    pub(super) context: Context,
}

pub(crate) trait AnyList: Send + Sync {
    fn list<'a>(&'a self, client: &'a AnyClient, query: AnyQuery) -> Task<'a, ()>;
}

impl<R: Resource, H: ListHandler<R>> AnyList for Erased<R, H> {
    fn list<'a>(&'a self, client: &'a AnyClient, query: AnyQuery) -> Task<'a, ()> {
        Box::pin(async move {
            let request = Query {
                filter: H::Filter::input_from_value(&query.filter)?,
                filter_values: Partial::shared(Arc::new(query.filter)),
                limit: query.limit,
                include_resource: query.include_resource,
                results: Results { found: query.found, model: PhantomData },
                context: query.context,
            };
            self.handler.list(typed(client)?, request).await
        })
    }
}
