//! A provider with every concept, to be another's fallback. It notes what it does in the file that
//! `ELDER_JOURNAL` names.

use std::fs::File;
use std::io::Write;
use std::time::Duration;
use std::{env, process};

use provider_sdk::prelude::*;
use provider_sdk::{Protocol, tracing};

fn note(event: impl AsRef<str>) {
    if let Some(path) = env::var_os("ELDER_JOURNAL") {
        let mut journal = File::options().create(true).append(true).open(path).unwrap();
        journal.write_all(format!("{}\n", event.as_ref()).as_bytes()).unwrap();
    }
}

/// Does what `order` says, if it is one.
async fn obey(order: &str, context: &Context) -> Result<()> {
    match order {
        "crash" => {
            note("crashing");
            eprintln!("the cellar is flooded");
            process::exit(3)
        }
        "wait" => {
            note(format!("waiting {}", process::id()));
            context.cancelled().await;
            Err(Error::new("The wait was called off."))
        }
        "log" => {
            tracing::debug!("elder at debug");
            tracing::warn!(room = "cellar", "elder at warn {}", "x".repeat(50_000));
            Ok(())
        }
        _ => Ok(()),
    }
}

#[derive(Provider)]
struct Elder {
    #[tf(validate(length(2..)))]
    region: Option<String>,
    retries: Option<u32>,
    #[tf(block)]
    login: Vec<Login>,
}

#[derive(Object)]
struct Login {
    user: String,
    #[tf(optional)]
    scopes: Vec<String>,
}

impl Configure for Elder {
    type Client = String;

    async fn configure(req: Setup<Self>) -> Result<String> {
        let region = req.input.region.unwrap_or_default();
        note(format!("configured {region}"));
        match &*region {
            "closed" => return Err(Error::new("The region is closed.").at(Self::REGION)),
            "old" => req.context.warn("The region is old", ""),
            _ => {}
        }
        Ok(region)
    }
}

#[derive(Object)]
struct Meta {
    module: String,
    release: Option<u32>,
}

#[derive(Resource)]
struct Machine {
    #[tf(identity)]
    name: String,
    #[tf(default = "idle")]
    order: String,
}

impl Lifecycle for Machine {
    type Client = String;

    async fn create(_: &String, req: Create<Self>) -> Result<Self> {
        obey(&req.input.order, &req.context).await?;
        req.context.set_private("born", &req.input.name)?;
        if let Some(meta) = req.context.provider_meta::<Meta>()? {
            note(format!("module {}", meta.module));
        }
        Ok(req.input)
    }

    async fn read(_: &String, req: Read<Self>) -> Result<Option<Self>> {
        let order = req.stored.get(Self::ORDER)?.known().unwrap_or("idle".into());
        Ok(Some(Self { name: req.identity.name, order }))
    }

    async fn update(_: &String, req: Update<Self>) -> Result<Self> {
        obey(&req.input.order, &req.context).await?;
        note(format!("updated {}", req.context.private::<String>("born")?.unwrap_or_default()));
        Ok(req.input)
    }

    async fn delete(_: &String, req: Delete<Self>) -> Result<()> {
        obey(&req.prior.name, &req.context).await
    }

    fn move_from(req: Move<Self>) -> Result<Option<Self>> {
        #[derive(Object)]
        struct Note {
            text: String,
            process: u32,
        }
        let note: Note = req.state.read()?;
        Ok(Some(Self { name: note.text, order: "idle".into() }))
    }
}

#[derive(Object)]
struct Filter {
    count_to: u32,
}

impl Search for Machine {
    type Filter = Filter;

    async fn list(_: &String, req: List<Self>) -> Result<()> {
        for number in 1..=req.filter.count_to {
            let machine = Self { name: format!("m{number}"), order: "idle".into() };
            req.results.send(&machine.name, &machine).await;
        }
        Ok(())
    }
}

#[derive(DataSource)]
struct Region {
    #[tf(computed)]
    name: String,
}

impl Lookup for Region {
    type Client = String;

    async fn read(region: &String, _: Fetch<Self>) -> Result<Self> {
        Ok(Self { name: region.clone() })
    }
}

#[derive(Ephemeral)]
struct Token {
    #[tf(computed)]
    secret: String,
}

impl Lease for Token {
    type Client = String;

    async fn open(_: &String, req: Open<Self>) -> Result<Self> {
        req.context.set_private("lease", "seven")?;
        req.renewal.after(Duration::from_millis(1));
        Ok(Self { secret: "open sesame".into() })
    }

    async fn renew(_: &String, req: Renew<Self>) -> Result<()> {
        note(format!("renewed {}", req.context.private::<String>("lease")?.unwrap_or_default()));
        Ok(())
    }

    async fn close(_: &String, req: Close<Self>) -> Result<()> {
        note(format!("closed {}", req.context.private::<String>("lease")?.unwrap_or_default()));
        Ok(())
    }
}

#[derive(Action)]
struct Ring {
    times: u32,
    #[tf(default = "idle")]
    order: String,
}

impl Perform for Ring {
    type Client = String;

    async fn invoke(_: &String, req: Invoke<Self>) -> Result<()> {
        for time in 1..=req.input.times {
            req.progress.send(format_args!("ring {time}")).await;
        }
        obey(&req.input.order, &req.context).await
    }
}

#[function]
fn double(number: u8) -> Result<u8> {
    number.checked_mul(2).ok_or_else(|| Error::new("overflows"))
}

fn main() -> ExitCode {
    note(format!("started {}", process::id()));
    let server = Server::new::<Elder>()
        .provider_meta::<Meta>()
        .resource::<Machine>()
        .list::<Machine>()
        .data_source::<Region>()
        .ephemeral::<Token>()
        .action::<Ring>()
        .function::<double>();
    let code = match env::var("ELDER_PROTOCOL").as_deref() {
        Ok("5") => server.protocol(Protocol::V5),
        _ => server,
    }
    .serve();
    note(format!("ended {}", process::id()));
    code
}
