//! Generates schemas and sequences of changes, and judges each answer of the SDK with a model of
//! Terraform that shares no code with the planner. docs/verification.md describes it.

mod api;
mod edits;
mod hcl;
mod meaning;
mod random;
mod regressions;
mod replay;
mod rules;
mod schemas;
mod script;
mod sequence;
mod shrink;
mod spec;
mod values;
mod walk;
mod wrong_answers;
