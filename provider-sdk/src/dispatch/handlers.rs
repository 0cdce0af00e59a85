//! Erases authors' types. This is all the code that is compiled once for each of them.

use std::marker::PhantomData;
use std::pin::Pin;

use tokio::sync::mpsc;

use crate::model::{Config, Model, Untyped};
use crate::provider::{
    AnyClient, Change, Close, Context, Create, Delete, Fetch, Found, Import, Invoke, Lease,
    Lifecycle, List, Lookup, Move, MoveSource, Open, Perform, Plan, PlanScope, Preview, Progress,
    Read, Refresh, Renew, Renewal, Results, Search, UntypedLifecycle, UntypedLookup, Update,
    UpgradeChain,
};
use crate::value::{Error, ErrorKind, Result, Value};

pub(crate) type Task<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

/// The handler of a derived type.
pub(crate) struct Derived<T>(PhantomData<fn() -> T>);

impl<T> Derived<T> {
    pub(crate) fn boxed() -> Box<Self> {
        Box::new(Self(PhantomData))
    }
}

/// The handler of a schema that was built at run time.
pub(crate) struct ByHand<H>(pub(crate) H);

/// `Server`'s type parameter rules a mismatch out.
fn typed<C: 'static>(client: &AnyClient) -> Result<&C> {
    client.downcast_ref().ok_or_else(|| Error::new("The provider's client has another type."))
}

pub(crate) trait ResourceHandler: Send + Sync {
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

    fn import<'a>(&'a self, _: &'a AnyClient, _id: String, _: Context) -> Task<'a, Value> {
        Box::pin(async { Err(Error::new("").with_kind(ErrorKind::NotImplemented)) })
    }

    fn identity(&self, _: &AnyClient, state: &Value) -> Result<Value> {
        Ok(state.clone())
    }

    fn identity_upgrades(&self) -> UpgradeChain {
        UpgradeChain::default()
    }

    fn move_from(&self, _: MoveSource, _: Context) -> Result<Option<Value>> {
        Ok(None)
    }
}

impl<R: Lifecycle> ResourceHandler for Derived<R> {
    fn create<'a>(&'a self, client: &'a AnyClient, change: Change) -> Task<'a, Value> {
        Box::pin(async { Ok(R::create(typed(client)?, Create::new(change)?).await?.to_tree()) })
    }

    fn read<'a>(&'a self, client: &'a AnyClient, refresh: Refresh) -> Task<'a, Option<Value>> {
        Box::pin(async {
            Ok(R::read(typed(client)?, Read::new(refresh)?).await?.as_ref().map(R::to_tree))
        })
    }

    fn update<'a>(
        &'a self,
        client: &'a AnyClient,
        change: Change,
        prior: &'a Value,
    ) -> Task<'a, Value> {
        Box::pin(async {
            Ok(R::update(typed(client)?, Update::new(change, prior)?).await?.to_tree())
        })
    }

    fn delete<'a>(
        &'a self,
        client: &'a AnyClient,
        prior: &'a Value,
        context: Context,
    ) -> Task<'a, ()> {
        Box::pin(async { R::delete(typed(client)?, Delete::new(prior, context)?).await })
    }

    fn plan<'a>(&'a self, client: Option<&'a AnyClient>, scope: PlanScope) -> Task<'a, ()> {
        Box::pin(R::plan(client.and_then(|client| client.downcast_ref()), Plan::new(scope)))
    }

    fn upgrades(&self) -> UpgradeChain {
        R::upgrades().chain
    }

    fn import<'a>(
        &'a self,
        client: &'a AnyClient,
        id: String,
        context: Context,
    ) -> Task<'a, Value> {
        let request = Import { id, context, model: PhantomData };
        Box::pin(async { Ok(R::import(typed(client)?, request).await?.to_tree()) })
    }

    fn identity(&self, client: &AnyClient, state: &Value) -> Result<Value> {
        Ok(R::identity_to_tree(&R::identity(typed(client)?, &R::from_value(state)?)?))
    }

    fn identity_upgrades(&self) -> UpgradeChain {
        R::identity_upgrades().chain
    }

    fn move_from(&self, source: MoveSource, context: Context) -> Result<Option<Value>> {
        Ok(R::move_from(Move::new(source, context))?.as_ref().map(R::to_tree))
    }
}

impl<H: UntypedLifecycle> ResourceHandler for ByHand<H> {
    fn create<'a>(&'a self, client: &'a AnyClient, change: Change) -> Task<'a, Value> {
        Box::pin(async { Ok(self.0.create(typed(client)?, Create::new(change)?).await?.0) })
    }

    fn read<'a>(&'a self, client: &'a AnyClient, refresh: Refresh) -> Task<'a, Option<Value>> {
        Box::pin(async { Ok(self.0.read(typed(client)?, Read::new(refresh)?).await?.map(|o| o.0)) })
    }

    fn update<'a>(
        &'a self,
        client: &'a AnyClient,
        change: Change,
        prior: &'a Value,
    ) -> Task<'a, Value> {
        Box::pin(async { Ok(self.0.update(typed(client)?, Update::new(change, prior)?).await?.0) })
    }

    fn delete<'a>(
        &'a self,
        client: &'a AnyClient,
        prior: &'a Value,
        context: Context,
    ) -> Task<'a, ()> {
        Box::pin(async { self.0.delete(typed(client)?, Delete::new(prior, context)?).await })
    }

    fn plan<'a>(&'a self, client: Option<&'a AnyClient>, scope: PlanScope) -> Task<'a, ()> {
        Box::pin(self.0.plan(client.and_then(|client| client.downcast_ref()), Plan::new(scope)))
    }

    fn upgrades(&self) -> UpgradeChain {
        self.0.upgrades().chain
    }
}

pub(crate) trait DataSourceHandler: Send + Sync {
    fn read<'a>(
        &'a self,
        client: &'a AnyClient,
        input: &'a Value,
        context: Context,
    ) -> Task<'a, Value>;
}

impl<D: Lookup> DataSourceHandler for Derived<D> {
    fn read<'a>(
        &'a self,
        client: &'a AnyClient,
        input: &'a Value,
        context: Context,
    ) -> Task<'a, Value> {
        Box::pin(async {
            let request = Fetch { input: D::input_from_value(input)?, context };
            Ok(D::read(typed(client)?, request).await?.to_tree())
        })
    }
}

impl<H: UntypedLookup> DataSourceHandler for ByHand<H> {
    fn read<'a>(
        &'a self,
        client: &'a AnyClient,
        input: &'a Value,
        context: Context,
    ) -> Task<'a, Value> {
        let request = Fetch { input: Untyped(input.clone()), context };
        Box::pin(async { Ok(self.0.read(typed(client)?, request).await?.0) })
    }
}

pub(crate) trait EphemeralHandler: Send + Sync {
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

impl<E: Lease> EphemeralHandler for Derived<E> {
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

pub(crate) trait ActionHandler: Send + Sync {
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

impl<A: Perform> ActionHandler for Derived<A> {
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
pub(crate) struct Query<'a> {
    pub(super) filter: &'a Value,
    pub(super) limit: usize,
    pub(super) include_resource: bool,
    pub(super) found: mpsc::Sender<(String, Found)>,
    pub(super) context: Context,
}

pub(crate) trait ListHandler: Send + Sync {
    fn list<'a>(&self, client: &'a AnyClient, query: Query<'a>) -> Task<'a, ()>;
}

impl<R: Search> ListHandler for Derived<R> {
    fn list<'a>(&self, client: &'a AnyClient, query: Query<'a>) -> Task<'a, ()> {
        let Query { filter, limit, include_resource, found, context } = query;
        Box::pin(async move {
            let filter = R::Filter::input_from_value(filter)?;
            let results = Results { found, model: PhantomData };
            R::list(typed(client)?, List { filter, limit, include_resource, results, context })
                .await
        })
    }
}
