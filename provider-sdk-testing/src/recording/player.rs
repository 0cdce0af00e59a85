//! Finds the recorded answer to a request.
//!
//! Terraform makes the calls of one command in any order. So a request is looked for in its command
//! alone, and there in the recorded call that is most like the live one. Within that call, equal
//! requests get their answers in the recorded order.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::placeholders::{Bindings, SECRET};
use super::tape::{Call, Exchange, Tape};

/// A wait that ends in a timeout polls more often in a replay, where requests take no time. Past
/// this many more polls, the provider is waiting for something that was not recorded.
const MOST_REPEATS: u32 = 200;

pub(super) struct Player {
    tape: Tape,
    /// By command and call, as in the tape.
    progress: Vec<Vec<Progress>>,
    /// The secrets that requests have revealed.
    learnt: Bindings,
}

struct Progress {
    /// The live call that took its first answer.
    owner: Option<String>,
    /// How often each exchange has been played.
    played: Vec<u32>,
}

/// Where an answer may come from, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    OwnCall,
    OwnCallAgain,
    StartOfFreeCall,
    OtherCall,
}

/// How well an exchange fits; less is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    source: Source,
    values_lacking: usize,
    values_shared: Reverse<usize>,
    secrets_bound: usize,
    call: usize,
    exchange: usize,
}

impl Player {
    pub(super) fn new(tape: Tape) -> Self {
        let fresh = |call: &Call| Progress { owner: None, played: vec![0; call.exchanges.len()] };
        let progress =
            tape.commands.iter().map(|command| command.calls.iter().map(fresh).collect());
        Self { progress: progress.collect(), tape, learnt: Bindings::default() }
    }

    pub(super) fn name(&self, key: &str) -> Option<String> {
        self.tape.names.get(key).cloned()
    }

    /// The answer to `live`, which the call `caller` makes `about` these values.
    pub(super) fn play(
        &mut self,
        command: usize,
        caller: &str,
        about: &BTreeSet<String>,
        live: &Exchange,
        known: &Bindings,
    ) -> Option<Exchange> {
        let mut known = known.clone();
        known.0.extend(self.learnt.0.clone());
        let calls = &self.tape.commands.get(command)?.calls;
        let progress = &mut self.progress[command];

        let candidates =
            calls.iter().zip(&*progress).enumerate().filter_map(|(at, (call, progress))| {
                let (source, exchange, bindings) =
                    progress.candidate(call, caller, live, &known)?;
                let shared = call.about.iter().filter(|it| about.contains(&known.fill(it))).count();
                let rank = Rank {
                    source,
                    values_lacking: call.about.len() - shared,
                    values_shared: Reverse(shared),
                    secrets_bound: bindings.0.len(),
                    call: at,
                    exchange,
                };
                Some((rank, bindings))
            });
        let (best, mut bindings) = candidates.min_by(|(a, _), (b, _)| a.cmp(b))?;

        let progress = &mut progress[best.call];
        progress.owner.get_or_insert_with(|| caller.to_owned());
        progress.played[best.exchange] += 1;
        let answer = calls[best.call].exchanges[best.exchange].edited(&mut bindings);
        bindings.0.retain(|name, _| name.starts_with(SECRET));
        self.learnt = bindings;
        Some(answer)
    }

    /// Says which recorded request is most like `live`, which has been scrubbed.
    pub(super) fn nearest(&self, command: usize, live: &Exchange) -> String {
        let live = live.whole_request();
        let nearest = self.exchanges().min_by_key(|(at, exchange, played)| {
            let distance = distance(&exchange.whole_request(), &live);
            (distance, at.abs_diff(command), *played >= exchange.times)
        });
        let Some((at, exchange, played)) = nearest else { return "It has no requests.".to_owned() };
        let used = if played >= exchange.times { ", has been used" } else { "" };
        let mut text =
            format!("The nearest, {}{used}:\n  {}", self.place(at), exchange.whole_request());
        if live.contains("tf-acc-") {
            text += "\nCall `unique_name` on the test's own thread, after the recording is opened.";
        }
        text
    }

    /// The first write that was not played, or the first request after the `commands` that were.
    pub(super) fn first_left_out(&self, commands: usize) -> Option<String> {
        let (at, exchange, _) = self.exchanges().find(|(at, exchange, played)| {
            *played == 0 && (!exchange.is_read() || *at >= commands)
        })?;
        Some(format!("{}:\n  {}", self.place(at), exchange.whole_request()))
    }

    fn place(&self, command: usize) -> String {
        format!("in command {} ({})", command + 1, self.tape.commands[command].command)
    }

    /// Each exchange, with the index of its command and how often it has been played.
    fn exchanges(&self) -> impl Iterator<Item = (usize, &Exchange, u32)> {
        let commands = self.tape.commands.iter().zip(&self.progress).enumerate();
        commands.flat_map(|(at, (command, progress))| {
            command.calls.iter().zip(progress).flat_map(move |(call, progress)| {
                let exchanges = call.exchanges.iter().zip(&progress.played);
                exchanges.map(move |(exchange, played)| (at, exchange, *played))
            })
        })
    }
}

impl Progress {
    /// The exchange of `call` that would answer `live`, and the bindings that make them equal.
    fn candidate(
        &self,
        call: &Call,
        caller: &str,
        live: &Exchange,
        known: &Bindings,
    ) -> Option<(Source, usize, Bindings)> {
        let is_own = self.owner.as_deref() == Some(caller);
        let mut last_used = None;
        for (at, exchange) in call.exchanges.iter().enumerate() {
            let Some(bindings) = known.matching(exchange, live) else { continue };
            if self.played[at] >= exchange.times {
                last_used = Some((at, bindings));
            } else if is_own {
                return Some((Source::OwnCall, at, bindings));
            } else if self.owner.is_none() && at == 0 {
                return Some((Source::StartOfFreeCall, at, bindings));
            } else {
                return Some((Source::OtherCall, at, bindings));
            }
        }
        let (at, bindings) = last_used.filter(|_| is_own && live.is_read())?;
        let may_repeat = self.played[at] - call.exchanges[at].times < MOST_REPEATS;
        may_repeat.then_some((Source::OwnCallAgain, at, bindings))
    }
}

/// How far apart two requests are: first by their methods, then by the words that only one has.
fn distance(a: &str, b: &str) -> (bool, usize) {
    fn words(request: &str) -> BTreeSet<&str> {
        request.split(|c: char| !c.is_alphanumeric()).collect()
    }
    let methods_differ = a.split(' ').next() != b.split(' ').next();
    (methods_differ, words(a).symmetric_difference(&words(b)).count())
}
