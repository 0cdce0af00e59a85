use provider_sdk::prelude::*;

#[derive(Resource)]
#[tf(api(rename_all = "camel", envelop = "server", tag = "type"))] //~ //~ //~
struct Server {
    #[tf(api)] //~
    bare: String,
    #[tf(api = "config..url")] //~
    url: String,
    #[tf(api = "a", api(read = "b"))] //~
    both: String,
    #[tf(api(skip = "yes", write, string, string))] //~ //~ //~
    forms: u32,
    #[tf(api(flatten))]
    tags: Vec<String>, //~
}

#[derive(Object)]
#[tf(api(rename_all = "camelCase"))]
struct Twice {
    display_name: String,
    #[tf(api(write = "displayName"))]
    title: String, //~
}

#[derive(Object)]
#[tf(api(tag = "type"))]
enum Source {
    Url(String), //~
    Inline { text: String },
}

#[derive(Object)]
#[tf(api(content = "spec", envelope = "data"), derive(PartialEq))] //~ //~ //~
enum Loose {
    #[tf(api(skip))] //~
    Count(u32),
}

#[derive(Object)]
#[tf(api(untagged))] //~
enum Tier {
    Hot,
    Cold,
}

#[derive(Provider)]
struct Cloud {
    #[tf(api = "token")] //~
    key: String,
}

#[derive(Object)]
struct Login {
    #[tf(api(changes_with = "verison"))] //~
    password: WriteOnly<String>,
    #[tf(api(whole, always))] //~
    version: u32,
}

fn main() {}
