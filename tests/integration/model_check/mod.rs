//! Generates schemas and sequences of changes, and judges each answer of the SDK with a model of
//! Terraform that shares no code with the planner. docs/verification.md describes it.

// What plays Terraform: the layer below the testing kit's simulator.
use provider_sdk_testing::simulator::terraform;

// What plays the provider's author and its API.
mod api;
mod derived;
mod hooks;
mod provider;
mod quirks;
mod releases;
mod schemas;
mod spec;

// What plays the user.
mod edits;
mod hcl;
mod script;
mod steps;

// What judges.
mod laws;
mod meaning;
mod sequence;
mod shrink;

// The tests.
mod coverage;
mod random;
mod regressions;
mod replay;
mod wrong_answers;
