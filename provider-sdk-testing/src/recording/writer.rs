//! Makes a tape of a test's traffic: without its secrets, and in an order that follows from the
//! traffic alone.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::deck::{LiveCall, LiveCommand, Settings};
use super::placeholders::SECRET;
use super::scrubber::{SHORTEST, Scrubber, spellings};
use super::tape::{Body, Call, Command, Edit, Exchange, Tape};

/// A longer value would not help anyone who reads the file.
const LONGEST_ABOUT: usize = 100;

struct Writer<'a> {
    settings: &'a Settings,
    /// Of all calls, since one may meet a secret before another learns that it is one.
    secrets: BTreeSet<String>,
}

pub(super) fn tape(commands: &[LiveCommand], settings: &Settings) -> Result<Tape, String> {
    let calls = || commands.iter().flat_map(|command| command.calls.values());
    let secrets = calls().flat_map(|call| &call.secrets).chain(settings.variables.values());
    let secrets = secrets.filter(|secret| secret.len() >= SHORTEST);
    let writer = Writer { settings, secrets: secrets.flat_map(|it| spellings(it)).collect() };
    calls().flat_map(|call| &call.exchanges).try_for_each(|(_, each)| writer.check_binary(each))?;

    let mut numbered = BTreeMap::new();
    let commands = commands.iter().map(|command| writer.command(command, &mut numbered));
    Ok(Tape::new(settings.names.clone(), commands.collect()))
}

impl Writer<'_> {
    fn command(&self, live: &LiveCommand, numbered: &mut BTreeMap<String, String>) -> Command {
        let mut calls: Vec<_> = live.calls.values().filter(|it| !it.exchanges.is_empty()).collect();
        // Reads come first, as they do in an apply. Each call numbers its secrets from 1 here.
        calls.sort_by_cached_key(|call| {
            let call = self.call(call, &call.about, &mut BTreeMap::new());
            let requests: Vec<_> = call.exchanges.iter().map(Exchange::whole_request).collect();
            (!call.exchanges.iter().all(Exchange::is_read), call.call, requests, call.about)
        });
        let written = calls.iter().map(|call| self.call(call, &telling(call, &calls), numbered));
        Command { command: live.name.clone(), calls: written.collect() }
    }

    fn call(
        &self,
        live: &LiveCall,
        about: &BTreeSet<String>,
        numbered: &mut BTreeMap<String, String>,
    ) -> Call {
        let secrets = &(&self.secrets | &live.secrets);
        let mut exchanges: Vec<Exchange> = Vec::new();
        for (place, exchange) in &live.exchanges {
            let named = &self.settings.bindings(place);
            let exchange = exchange.edited(&mut Scrubber { named, secrets, numbered });
            match exchanges.last_mut() {
                Some(last) if Exchange { times: last.times, ..exchange.clone() } == *last => {
                    last.times += 1;
                }
                _ => exchanges.push(exchange),
            }
        }

        let named = &self.settings.bindings(&live.exchanges[0].0);
        let mut scrubber = Scrubber { named, secrets, numbered: &mut BTreeMap::new() };
        let mut about: Vec<String> = about.iter().map(|value| scrubber.text(value)).collect();
        about.retain(|value| {
            value.len() <= LONGEST_ABOUT && !value.contains(&format!("%{{{SECRET}"))
        });
        about.sort();
        let call = live.name.clone().unwrap_or_else(|| "a task".to_owned());
        Call { call, about, exchanges }
    }

    /// No placeholder can go into a body that is not text.
    fn check_binary(&self, exchange: &Exchange) -> Result<(), String> {
        for body in exchange.sent.iter().chain(&exchange.received) {
            let Body::Base64(text) = body else { continue };
            let bytes = STANDARD.decode(text).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            if self.secrets.iter().any(|secret| text.contains(secret)) {
                return Err("a body that is not text holds a secret".to_owned());
            }
        }
        Ok(())
    }
}

/// The values that tell `call` from others that start with the same request, and go on otherwise.
fn telling(call: &LiveCall, all: &[&LiveCall]) -> BTreeSet<String> {
    fn exchanges(call: &LiveCall) -> impl Iterator<Item = &Exchange> {
        call.exchanges.iter().map(|(_, exchange)| exchange)
    }
    let (_, first) = &call.exchanges[0];
    let rivals = all.iter().filter(|other| {
        let (_, other_first) = &other.exchanges[0];
        (&other_first.request, &other_first.sent) == (&first.request, &first.sent)
            && !exchanges(other).eq(exchanges(call))
    });
    rivals.flat_map(|rival| call.about.difference(&rival.about).cloned()).collect()
}
