//! What the macros write beside a struct. Patterns and literals name every field, as users' do.

use std::fmt::Debug;

use provider_sdk::Model;
use provider_sdk::prelude::*;

mod models {
    use provider_sdk::prelude::*;

    #[derive(Resource)]
    pub struct Disk {
        #[tf(identity)]
        pub r#type: String,
        #[tf(identity, computed)]
        pub id: u64,
        #[tf(default = 1)]
        pub size: u8,
        #[tf(optional, computed)]
        pub zone: String,
        #[tf(optional)]
        pub tags: Vec<Tag>,
        pub password: WriteOnly<Option<String>>,
        #[tf(flatten)]
        pub flattened: Tag,
    }

    #[derive(Clone, Debug, Object)]
    pub struct Tag {
        pub name: String,
    }

    #[derive(Object)]
    pub struct Login {
        pub password: WriteOnly<String>,
    }

    #[derive(Object)]
    pub struct Rule {
        pub port: u16,
        #[tf(computed)]
        pub id: String,
    }

    #[derive(Resource)]
    pub struct Firewall {
        pub rules: Vec<Rule>,
    }

    #[derive(Provider)]
    pub struct Cloud {
        #[tf(env = "TOKEN")]
        pub token: String,
    }

    #[derive(DataSource)]
    pub struct Zone {
        #[tf(computed)]
        pub id: String,
    }

    #[derive(Ephemeral)]
    pub struct Token {
        #[tf(computed)]
        pub secret: String,
    }

    #[derive(Action)]
    pub struct Restart {
        pub password: WriteOnly<String>,
    }

    #[function]
    pub fn double(number: u8) -> u8 {
        number * 2
    }
}

use models::*;

// Names and methods that the macros left to the author.
struct DiskOutput;
struct DiskPatch;
struct TagComputed;
struct TagIdentity;

impl Disk {
    fn new() {}
    fn body(&self) {}
    fn patch(&self) {}
}

impl DiskInput {
    fn body(&self) {}
    fn patch(&self) {}
}

impl PartialEq for DiskInput {
    fn eq(&self, _: &Self) -> bool { true }
}

impl PartialEq for DiskIdentity {
    fn eq(&self, _: &Self) -> bool { true }
}

fn clone_and_debug<T: Clone + Debug>(_: &T) {}

fn input_and_computed(input: <Disk as Model>::Input) -> Disk {
    clone_and_debug(&input);
    let DiskInput { r#type, size, zone, tags, password, flattened } = input;
    let _: (&String, &u8, &Option<String>, &Vec<Tag>, &Option<String>, &Tag) =
        (&r#type, &size, &zone, &tags, &password, &flattened);
    let input = DiskInput { r#type, size, zone, tags, password, flattened };
    input.with(DiskComputed { id: 1_u64, zone: String::new() })
}

fn identity(_: <Firewall as Resource>::Identity) -> (<Disk as Resource>::Identity, ()) {
    let identity = DiskIdentity { r#type: String::new(), id: 1_u64 };
    clone_and_debug(&identity);
    (identity, ())
}

fn no_identity() {
    identity(());
}

fn own_input(input: TagInput, cloud: CloudInput) -> (Tag, Cloud) {
    (input, cloud)
}

fn write_only_input(restart: RestartInput) -> (Login, Restart) {
    let input = LoginInput { password: String::new() };
    clone_and_debug(&input);
    (input.into(), Restart::from(restart))
}

fn nested_input(input: FirewallInput) -> Firewall {
    let rule = |input: RuleInput| input.with(RuleComputed { id: String::new() });
    Firewall { rules: input.rules.into_iter().map(rule).collect() }
}

fn other_concepts() -> (Zone, Token) {
    let zone = ZoneInput {}.with(ZoneComputed { id: String::new() });
    (zone, TokenInput {}.with(TokenComputed { secret: String::new() }))
}

fn typed_paths() {
    const _: Attr<Disk, String> = Disk::TYPE;
    const _: Attr<Disk, WriteOnly<Option<String>>> = Disk::PASSWORD;
    const _: Attr<Cloud, String> = Cloud::TOKEN;
    let _: Attr<Disk, String> = Disk::FLATTENED.then(Tag::NAME);
    let _: Attr<Firewall, u16> = Firewall::RULES.index(0).then(Rule::PORT);
    let _ = crate::words::WordsResource::G.key("a");
    let _: fn(u8) -> u8 = double;
}
