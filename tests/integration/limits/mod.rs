//! A provider's process under load, and on input that is malformed or past the limits.

mod bad_input;
mod cases;
mod load;
mod process;
mod reattach;
