//! What the README and the manual promise.

mod manual;
mod readme;
