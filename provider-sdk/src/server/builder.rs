//! Assembles a provider and serves it.

use std::marker::PhantomData;
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::{fmt, io};

use super::backend::Backend;
#[cfg(feature = "fallback")]
use super::fallback::{Fallback, Pair};
use super::rpc::RegistryBackend;
use super::{DebugServer, Protocol, transport};
use crate::dispatch::{Erased, Registry, Scheduler, Typed};
use crate::model::{Object, Untyped};
use crate::provider::{
    AnyClient, Configure, DataSource, DataSourceHandler, Function, Lease, Lifecycle, ListHandler,
    Lookup, OwnImpl, Perform, Provider, Resource, ResourceHandler, Search, Setup, UntypedImpl,
    UntypedLifecycle, UntypedLookup,
};
use crate::schema::tables::TypeName;
use crate::schema::{ResourceSchema, Schema};
use crate::value::{Diagnostics, Result};

/// A provider whose client is a `C`, with everything that it offers.
///
#[doc = include_str!("../../doc/whole-provider.md")]
#[doc(alias("providerserver"))]
#[must_use]
pub struct Server<C> {
    registry: Registry,
    address: Option<String>,
    protocols: Vec<Protocol>,
    #[cfg(feature = "fallback")]
    fallback: Option<Fallback>,
    client: PhantomData<fn() -> C>,
}

impl Server<()> {
    /// Starts with the provider `P`, and nothing in it.
    #[allow(clippy::new_ret_no_self, reason = "the client's type follows from `P`")]
    pub fn new<P: Configure>() -> Server<P::Client> {
        Server::with_provider(P::NAME.into(), Typed::new(P::SCHEMA), P::configure)
    }

    /// Starts with a provider that has nothing to connect to, and so needs no [`Configure`].
    pub fn without_client<P: Provider>() -> Self {
        Self::with_provider(P::NAME.into(), Typed::new(P::SCHEMA), async |_: Setup<P>| Ok(()))
    }

    /// Starts with a provider whose schema is built at run time.
    pub fn untyped<C: Send + Sync + 'static>(
        name: impl Into<String>,
        schema: Schema,
        configure: impl AsyncFn(Setup<Untyped>) -> Result<C> + Send + Sync + 'static,
    ) -> Server<C> {
        Server::with_provider(name.into(), Typed::by_hand(Box::leak(Box::new(schema))), configure)
    }
}

impl<C: Send + Sync + 'static> Server<C> {
    fn with_provider<P: crate::Model>(
        name: String,
        typed: Typed,
        configure: impl AsyncFn(Setup<P>) -> Result<C> + Send + Sync + 'static,
    ) -> Self {
        let configure = Arc::new(configure);
        let registry = Registry::new::<C>(
            name,
            typed,
            Box::new(move |config, terraform_version, context| {
                let configure = Arc::clone(&configure);
                Box::pin(async move {
                    let input = P::input_from_value(&config)?;
                    let client = configure(Setup { input, terraform_version, context }).await?;
                    Ok(Arc::new(client) as AnyClient)
                })
            }),
        );
        let protocols = vec![Protocol::V5, Protocol::V6];
        Self {
            registry,
            address: None,
            protocols,
            #[cfg(feature = "fallback")]
            fallback: None,
            client: PhantomData,
        }
    }

    /// Adds a resource.
    pub fn resource<R: Lifecycle<Client = C>>(self) -> Self {
        self.resource_with::<R>(OwnImpl)
    }

    /// Adds a resource whose objects `handler` manages.
    pub fn resource_with<R: Resource>(
        mut self,
        handler: impl ResourceHandler<R, Client = C>,
    ) -> Self {
        let typed = Typed::new(R::RESOURCE.schema);
        self.registry.add_resource(*R::RESOURCE, typed, Erased::<R, _>::boxed(handler));
        self
    }

    /// Adds a data source.
    pub fn data_source<D: Lookup<Client = C>>(self) -> Self {
        self.data_source_with::<D>(OwnImpl)
    }

    /// Adds a data source that `handler` reads.
    pub fn data_source_with<D: DataSource>(
        mut self,
        handler: impl DataSourceHandler<D, Client = C>,
    ) -> Self {
        let name = self.registry.type_name(D::NAME);
        self.registry.data_sources.add(name, Typed::new(D::SCHEMA), Erased::<D, _>::boxed(handler));
        self
    }

    /// Adds a data source that reads one object of a resource, under the resource's name. Its
    /// arguments are the identity, and every other field is computed.
    pub fn data_source_of<R: Resource>(mut self) -> Self {
        self.registry.add_lookup(R::RESOURCE);
        self
    }

    /// Adds a data source that lists the objects of a resource, whose [`list`](Self::list) must
    /// be added first. Its arguments are the list's filter. `plural`, such as `"buckets"`, names
    /// both the data source and the attribute that holds the objects.
    pub fn data_source_of_list<R: Resource>(mut self, plural: &str) -> Self {
        self.registry.add_listing(R::RESOURCE, plural);
        self
    }

    /// Adds an ephemeral resource.
    pub fn ephemeral<E: Lease<Client = C>>(mut self) -> Self {
        let name = self.registry.type_name(E::NAME);
        self.registry.ephemerals.add(name, Typed::new(E::SCHEMA), Erased::<E, _>::boxed(OwnImpl));
        self
    }

    /// Lets `terraform query` list a resource, which [`resource`](Self::resource) must add too.
    pub fn list<R: Search<Client = C>>(self) -> Self {
        self.list_with::<R, _>(OwnImpl)
    }

    /// The same for a resource that `handler` lists.
    pub fn list_with<R: Resource, H: ListHandler<R, Client = C>>(mut self, handler: H) -> Self {
        let name = self.registry.type_name(R::RESOURCE.name);
        self.registry.lists.add(
            name,
            Typed::new(H::Filter::SCHEMA),
            Erased::<R, _>::boxed(handler),
        );
        self
    }

    /// Adds an action.
    pub fn action<A: Perform<Client = C>>(mut self) -> Self {
        let name = self.registry.type_name(A::NAME);
        self.registry.actions.add(name, Typed::new(A::SCHEMA), Erased::<A, _>::boxed(OwnImpl));
        self
    }

    /// Adds a function, by the name of the Rust function that has `#[function]`.
    pub fn function<F: Function>(mut self) -> Self {
        self.registry.add_function(F::SIGNATURE, |arguments| Box::pin(F::call(arguments)));
        self
    }

    /// Adds a resource whose schema is built at run time.
    pub fn untyped_resource(
        mut self,
        resource: ResourceSchema,
        handler: impl UntypedLifecycle<Client = C>,
    ) -> Self {
        let typed = Typed::by_hand(resource.schema);
        self.registry.add_resource(
            resource,
            typed,
            Erased::<Untyped, _>::boxed(UntypedImpl(handler)),
        );
        self
    }

    /// Adds a data source whose schema is built at run time. `name` follows the provider's.
    pub fn untyped_data_source(
        mut self,
        name: &str,
        schema: Schema,
        handler: impl UntypedLookup<Client = C>,
    ) -> Self {
        let name = self.registry.type_name(TypeName::AfterProvider(name));
        let typed = Typed::by_hand(Box::leak(Box::new(schema)));
        self.registry.data_sources.add(name, typed, Box::new(UntypedImpl(handler)));
        self
    }

    /// Lets modules write a `provider_meta` block, which
    /// [`Context::provider_meta`](crate::Context::provider_meta) reads.
    pub fn provider_meta<M: Object>(mut self) -> Self {
        self.registry.provider_meta = Some(Typed::new(M::SCHEMA));
        self
    }

    /// Hands every type that this server lacks to another provider's binary, so that a provider
    /// can move from Go to Rust one resource at a time. Needs the feature `fallback`.
    ///
    /// Terraform sees one provider, whose block is the fallback's. The Rust provider struct names
    /// just the attributes that Rust reads. The binary starts only when a call needs it.
    ///
    /// ```no_run
    /// use provider_sdk::{Fallback, prelude::*};
    ///
    /// #[derive(Provider)]
    /// struct Acme {}
    ///
    /// fn main() -> ExitCode {
    ///     Server::without_client::<Acme>().fallback(Fallback::beside("acme-go")).serve()
    /// }
    /// ```
    #[cfg(feature = "fallback")]
    pub fn fallback(mut self, fallback: Fallback) -> Self {
        self.fallback = Some(fallback);
        self
    }

    /// For the testing kit: changes the command of the fallback, if there is one.
    #[doc(hidden)]
    #[cfg_attr(not(feature = "fallback"), allow(unused_mut, unused_variables))]
    pub fn prepare_fallback(
        mut self,
        prepare: impl Fn(&mut Command) + Send + Sync + 'static,
    ) -> Self {
        #[cfg(feature = "fallback")]
        if let Some(fallback) = &mut self.fallback {
            fallback.prepare = Some(Box::new(prepare));
        }
        self
    }

    /// Sets the provider's full registry address, which logs and `-debug` show. The default is
    /// `registry.terraform.io/hashicorp/NAME`, as Terraform assumes.
    pub fn address(mut self, address: impl Into<String>) -> Self {
        self.address = Some(address.into());
        self
    }

    /// Speaks only this protocol, instead of the newest that the client does.
    pub fn protocol(mut self, protocol: Protocol) -> Self {
        self.protocols = vec![protocol];
        self
    }

    /// Uses this client and never calls `configure`: for tests with a mock.
    pub fn with_client(mut self, client: C) -> Self {
        let client: AnyClient = Arc::new(client);
        self.registry.connect =
            Box::new(move |_, _, _| Box::pin(std::future::ready(Ok(client.clone()))));
        self
    }

    /// Reads `#[tf(env)]` variables through `lookup` instead of from the process: for tests.
    pub fn environment(
        mut self,
        lookup: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.registry.environment = Box::new(lookup);
        self
    }

    /// Finds what only the assembled provider shows, such as two types of one name or a default
    /// that its own validator refuses. Terraform gets the same errors when it asks for the schema,
    /// except that it meets a validator's invalid pattern only when a value is checked.
    ///
    /// # Errors
    /// Each such mistake.
    pub fn check(&self) -> Result<(), Diagnostics> {
        let mut found = self.registry.check();
        found.extend(self.registry.check_validators());
        if self.protocols == [Protocol::V5] {
            found.extend(super::rpc::check_protocol_5(&self.registry));
        }
        #[cfg(feature = "fallback")]
        if let Some(fault) = self.fallback.as_ref().and_then(|f| f.fault(&self.registry.name)) {
            found.push(crate::Diagnostic::error("Invalid fallback", fault));
        }
        if found.is_empty() { Ok(()) } else { Err(found) }
    }

    /// The schemas as JSON, with what Terraform's own lack: defaults, allowed values, causes of
    /// replacement, import forms and upgrades. `cargo provider docs` and `diff` read it.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn describe(self) -> Result<String, Diagnostics> {
        self.check()?;
        Ok(self.into_served().description().unwrap_or_default())
    }

    /// Serves Terraform until it is done: all that `main` needs to do. With the argument `-debug`,
    /// it prints how to attach Terraform and serves until Ctrl-C. With `--describe`, it prints
    /// [`describe`](Self::describe) and ends.
    ///
    /// It starts the runtimes that it needs, and blocks its thread. `main` may be async or not.
    pub fn serve(self) -> ExitCode {
        let argument = std::env::args_os().nth(1).unwrap_or_default();
        let answer = if argument == "--describe" {
            self.describe()
        } else if argument == "--describe-pair" {
            self.describe_pair()
        } else if argument == "--respell" {
            let question = io::read_to_string(io::stdin()).unwrap_or_default();
            self.registry.respell(&question).map_err(Diagnostics::from)
        } else {
            return transport::serve(self.into_served());
        };
        match answer {
            Ok(json) => io::Write::write_all(&mut io::stdout(), json.as_bytes())
                .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS),
            Err(faults) => {
                eprintln!("{faults}");
                ExitCode::FAILURE
            }
        }
    }

    /// Serves in a background thread of this process, for Terraform to attach to.
    ///
    /// # Errors
    /// If the socket or the thread cannot be made.
    pub fn start(self) -> io::Result<DebugServer> {
        DebugServer::start(self.into_served())
    }

    /// For the testing kit: the provider, to be called on the caller's own thread.
    #[doc(hidden)]
    pub fn direct(self) -> super::Direct {
        super::Direct::new(self.into_backend())
    }

    /// [`describe`](Self::describe) with the fallback's types too, for `cargo provider`.
    fn describe_pair(self) -> Result<String, Diagnostics> {
        self.check()?;
        self.into_served().whole_description()
    }

    #[cfg_attr(not(feature = "fallback"), allow(unused_mut))]
    fn into_served(mut self) -> Arc<dyn Backend> {
        #[cfg(feature = "fallback")]
        if let Some(fallback) = self.fallback.take() {
            self.registry.provider.is_subset = true;
            self.registry.provider_meta.iter_mut().for_each(|meta| meta.is_subset = true);
            return Arc::new(Pair::new(self.into_backend(), fallback));
        }
        Arc::new(self.into_backend())
    }

    fn into_backend(self) -> RegistryBackend {
        let Self { registry, address, protocols, .. } = self;
        let address =
            address.unwrap_or_else(|| format!("registry.terraform.io/hashicorp/{}", registry.name));
        RegistryBackend {
            registry: Arc::new(registry),
            address: address.into(),
            protocols,
            scheduler: Arc::new(Scheduler::new()),
        }
    }
}

impl<C> fmt::Debug for Server<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("name", &self.registry.name).finish_non_exhaustive()
    }
}
