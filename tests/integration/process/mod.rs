//! The provider as a process among others.

mod launch;
