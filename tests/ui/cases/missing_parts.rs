//! What a derive needs from elsewhere.

use provider_sdk::prelude::*;

#[derive(CustomType)]
struct Text(u8); //~ //~ //~

#[derive(PartialEq, CustomType)]
#[tf(via = u8)]
struct Level(u8); //~ //~

#[derive(Object)]
struct NoIdentity {}

#[derive(Resource)]
#[tf(identity = NoIdentity)] //~
struct Thing {}

#[derive(Provider)]
struct Cloud {}

impl Configure for Cloud {
    type Client = ();

    async fn configure(_: Setup<Self>) -> Result<()> {
        Ok(())
    }
}

#[derive(Resource)]
struct NoLifecycle {}

#[derive(DataSource)]
struct NoLookup {}

fn _serve() {
    let _ = Server::new::<Cloud>().resource::<NoLifecycle>(); //~
    let _ = Server::new::<Cloud>().data_source::<NoLookup>(); //~
}

fn main() {}
