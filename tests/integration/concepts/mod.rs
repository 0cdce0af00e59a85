//! Functions, ephemeral resources, queries and actions, in both protocols and on old clients.

mod actions;
mod cloud;
mod deferral;
mod ephemeral;
mod functions;
mod generated;
mod grpc;
mod meta;
mod old_clients;
mod process;
mod queries;
mod rpcs;

use provider_sdk::{Protocol, Server};
use provider_sdk_testing::{Cli, Plugin, Workspace};

use self::cloud::Cloud;

/// The provider with every concept in it. It stays within protocol 5.
fn server(cloud: &Cloud) -> Server<Cloud> {
    functions::add_to(cloud.server())
        .list::<cloud::Machine>()
        .ephemeral::<ephemeral::Token>()
        .action::<actions::Restart>()
}

/// A workspace on the current Terraform, and the API behind its provider.
fn terraform() -> (Workspace, Cloud) {
    on(Cli::terraform(), Protocol::V6)
}

fn on(cli: Cli, protocol: Protocol) -> (Workspace, Cloud) {
    let cloud = Cloud::default();
    (Workspace::on(cli, server(&cloud).protocol(protocol)), cloud)
}

/// Terraform in each protocol.
fn both_protocols() -> impl Iterator<Item = (Workspace, Cloud)> {
    [Protocol::V6, Protocol::V5].into_iter().map(|protocol| on(Cli::terraform(), protocol))
}

/// Terraform in each protocol, and OpenTofu.
fn every_client() -> impl Iterator<Item = (Workspace, Cloud)> {
    both_protocols().chain(std::iter::once_with(|| on(Cli::opentofu(), Protocol::V6)))
}

const PROBE: &str = env!("CARGO_BIN_EXE_terraform-provider-probe");

/// A workspace whose provider is a process of its own.
fn probe(cli: Cli) -> Workspace {
    Workspace::on(cli, Plugin::binary(PROBE))
}
