//! Carries messages between Terraform and a [`Backend`](super::backend::Backend).
