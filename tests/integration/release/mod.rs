//! What the README promises.

mod readme;
