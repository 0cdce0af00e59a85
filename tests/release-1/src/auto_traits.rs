//! The traits that the compiler infers for each public type, which a private field can take away.

use std::panic::{RefUnwindSafe, UnwindSafe};

use provider_sdk as sdk;
use provider_sdk_testing as kit;

use crate::words::WordsResource as R;

macro_rules! implement {
    ($first:ident $(+ $more:ident)*: $($ty:ty,)+) => {
        const _: fn() = || {
            fn check<T: $first $(+ $more)*>() {}
            $(check::<$ty>();)+
        };
    };
}

implement! {
    Unpin:
    sdk::Plan<R>, sdk::Upgrades<R>, kit::Sweepers<'static>,
}

implement! {
    Send + Sync + Unpin:
    sdk::Changes<R>, sdk::Checkpoint<R>, sdk::Create<R>, sdk::DebugServer, sdk::Read<R>,
    sdk::Server<()>, sdk::Update<R>, sdk::schema::Field, sdk::schema::ResourceSchema,
    sdk::schema::Schema, sdk::schema::Shape, kit::Plugin, kit::Workspace,
}

implement! {
    Send + Sync + Unpin + UnwindSafe + RefUnwindSafe:
    sdk::validate::Across, sdk::validate::All<()>, sdk::validate::Any<()>,
    sdk::validate::Choices<u8>, sdk::validate::ChoicesIgnoringCase<u8>, sdk::validate::InRange<u8>,
    sdk::validate::Length<u8,true>, sdk::validate::NoNulls, sdk::validate::Regex,
    sdk::validate::Unique, sdk::Attr<R,u8>, sdk::Close<R>, sdk::Config<R>, sdk::Context,
    sdk::Delete<R>, sdk::Diagnostic, sdk::Diagnostics, sdk::Dynamic, sdk::Error, sdk::Fetch<R>,
    sdk::Import<R>, sdk::Invoke<R>, sdk::Json<u8>, sdk::List<R>, sdk::MacAddress, sdk::Maybe<u8>,
    sdk::Move<R>, sdk::Number, sdk::Open<R>, sdk::Partial<R>, sdk::Preview<R>, sdk::Progress,
    sdk::Protocol, sdk::RawState, sdk::Renew<R>, sdk::Renewal, sdk::Results<R>, sdk::Set<u8>,
    sdk::Setup<R>, sdk::Untyped, sdk::WriteOnly<u8>, sdk::value::Map, sdk::value::ObjectType,
    sdk::value::Path, sdk::value::PathPattern, sdk::value::Refinements, sdk::value::Severity,
    sdk::value::Step, sdk::value::Text, sdk::value::Type, sdk::value::Unknown, sdk::value::Value,
    kit::Cli, kit::Driver, kit::Failure, kit::Import, kit::Installer, kit::Output, kit::Product,
    kit::Running, kit::Version, kit::json::Action, kit::json::ActionInvocation,
    kit::json::ActionReason, kit::json::AttributeSchema, kit::json::BlockSchema, kit::json::Change,
    kit::json::DeferredChange, kit::json::Diagnostic, kit::json::Difference, kit::json::Found,
    kit::json::FunctionSchema, kit::json::IdentityAttribute, kit::json::IdentitySchema,
    kit::json::Importing, kit::json::Mode, kit::json::NestedBlock, kit::json::NestedType,
    kit::json::Nesting, kit::json::Observed, kit::json::Parameter, kit::json::Plan,
    kit::json::Position, kit::json::ProviderSchema, kit::json::RelevantAttribute,
    kit::json::ResourceChange, kit::json::ResourceState, kit::json::Schema, kit::json::Schemas,
    kit::json::Severity, kit::json::Snippet, kit::json::SourceRange, kit::json::State,
    kit::json::Validation,
}
