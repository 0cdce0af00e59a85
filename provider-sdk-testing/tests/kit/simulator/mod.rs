//! The simulator, by itself and beside real Terraform.

mod agreement;
mod lab;
mod steps;

use provider_sdk_testing::Simulator;

const NETWORK: &str = "lab_network.a";
const HOST: &str = "lab_host.web";

fn simulator() -> (Simulator, lab::Api) {
    let api = lab::Api::default();
    (Simulator::new(api.server()), api)
}
