//! Two mistakes show in `cargo build` but not in `cargo check`, so trybuild cannot see them. Each
//! pair below differs only in the part that is missing.
//!
//! A field that changes in place needs `update`:
//!
//! ```compile_fail,E0080
//! provider_sdk_ui::provider! { struct Thing { size: u8 } }
//! ```
//!
//! ```
//! provider_sdk_ui::provider! {
//!     struct Thing { size: u8 }
//!     async fn update(_: &(), req: Update<Self>) -> Result<Self> { Ok(req.input) }
//! }
//! ```
//!
//! ```
//! provider_sdk_ui::provider! { struct Thing { #[tf(replace)] size: u8 } }
//! ```
//!
//! An identity of its own needs `identity`:
//!
//! ```compile_fail,E0080
//! provider_sdk_ui::provider! { #[tf(identity = Key)] struct Thing {} }
//! ```
//!
//! ```
//! provider_sdk_ui::provider! {
//!     #[tf(identity = Key)] struct Thing {}
//!     fn identity(_: &(), _: &Self) -> Result<Key> { Ok(Key { id: 1 }) }
//! }
//! ```

/// A whole program around one resource, with more items for its `Lifecycle`.
#[macro_export]
macro_rules! provider {
    ($(#[$words:meta])* struct $name:ident $fields:tt $($items:item)*) => {
        use provider_sdk::prelude::*;

        #[derive(Provider)]
        struct Demo {}

        impl Configure for Demo {
            type Client = ();
            async fn configure(_: Setup<Self>) -> Result<()> { Ok(()) }
        }

        #[derive(provider_sdk::Identity)]
        struct Key { id: u8 }

        #[derive(Resource)]
        $(#[$words])*
        struct $name $fields

        impl Lifecycle for $name {
            type Client = ();
            async fn create(_: &(), req: Create<Self>) -> Result<Self> { Ok(req.input) }
            async fn read(_: &(), _: Read<Self>) -> Result<Option<Self>> { Ok(None) }
            async fn delete(_: &(), _: Delete<Self>) -> Result<()> { Ok(()) }
            $($items)*
        }

        Server::new::<Demo>().resource::<$name>().check().unwrap();
    };
}
