//! Resources that are only a struct and routes, on real Terraform.

/// Declares `demo_thing`, with more routes over the usual ones, and perhaps methods of `Rest`.
macro_rules! thing {
    ({ $($words:tt)* } $($methods:tt)*) => {
        #[derive(Resource)]
        #[tf(timeouts(create, update, delete))]
        struct Thing {
            #[tf(identity, api(skip))]
            group: String,
            #[tf(identity, computed)]
            id: u64,
            name: String,
            #[tf(api = "sizeGb")]
            size: Option<u32>,
            #[tf(computed)]
            revision: u32,
        }

        impl Rest for Thing {
            type Client = Client;
            const ROUTES: Routes<Self> = routes! {
                create = POST "groups/{group}/things",
                item = "groups/{group}/things/{id}",
                list = "groups/{group}/things",
                $($words)*
            };
            $($methods)*
        }
    };
}

mod api;
mod bulk;
mod failures;
mod kinds;
mod lists;
mod secrets;
mod slow;

const THING: &str = "demo_thing.a";

/// The thing `a` of the group `g`.
fn config(arguments: &str) -> String {
    format!("resource demo_thing a {{\n group = \"g\"\n name = \"a\"\n {arguments}\n}}")
}
