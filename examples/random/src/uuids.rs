//! `random_uuid`, `random_uuid4` and `random_uuid7`.

use provider_sdk::prelude::*;
use uuid::Uuid;
use uuid::fmt::Hyphenated;

use crate::keepers::{Keepers, keepers_differ};

const NO_UUID: &str = "The import ID must be a UUID, such as aabbccdd-eeff-4011-8233-445566778899";

#[derive(Object)]
struct Fields {
    /// Any values. Changing one draws a new result.
    #[tf(replace_if = keepers_differ)]
    keepers: Keepers,
    /// The UUID, in lower case with hyphens.
    #[tf(computed, stable)]
    result: String,
    /// The same as `result`.
    #[tf(computed, stable)]
    id: String,
}

impl Fields {
    fn new(keepers: Keepers, uuid: Uuid) -> Self {
        Self { keepers, result: uuid.to_string(), id: uuid.to_string() }
    }
}

/// A random identifier in the form of a UUID, of no promised version.
#[derive(Resource)]
#[tf(name = "uuid")]
pub struct AnyUuid {
    #[tf(flatten)]
    fields: Fields,
}

impl Logical for AnyUuid {
    type Client = ();

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        Ok(Self { fields: Fields::new(req.input.fields.keepers, Uuid::new_v4()) })
    }

    async fn import(_: &(), req: Import<Self>) -> Result<Self> {
        let uuid: Hyphenated = req.id.parse().context(NO_UUID)?;
        Ok(Self { fields: Fields::new(None, uuid.into_uuid()) })
    }
}

/// A UUID of version 4, which is random throughout.
#[derive(Resource)]
pub struct Uuid4 {
    #[tf(flatten)]
    fields: Fields,
}

impl Logical for Uuid4 {
    type Client = ();

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        Ok(Self { fields: Fields::new(req.input.fields.keepers, Uuid::new_v4()) })
    }

    async fn import(_: &(), req: Import<Self>) -> Result<Self> {
        Ok(Self { fields: Fields::new(None, req.id.parse().context(NO_UUID)?) })
    }
}

/// A UUID of version 7, which starts with the time and so sorts by age.
#[derive(Resource)]
pub struct Uuid7 {
    #[tf(flatten)]
    fields: Fields,
}

impl Logical for Uuid7 {
    type Client = ();

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        Ok(Self { fields: Fields::new(req.input.fields.keepers, Uuid::now_v7()) })
    }

    async fn import(_: &(), req: Import<Self>) -> Result<Self> {
        Ok(Self { fields: Fields::new(None, req.id.parse().context(NO_UUID)?) })
    }
}
