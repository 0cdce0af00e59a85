//! What a recording knows while its test runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::RECORD_VARIABLE;
use super::message::{Caller, Message, Place, Reply};
use super::placeholders::Bindings;
use super::player::Player;
use super::scrubber::{Scrubber, secrets_by_name, spellings};
use super::tape::{Exchange, Tape};
use super::writer;

pub(super) struct Deck {
    path: PathBuf,
    pub(super) settings: Settings,
    /// `None` while recording.
    player: Option<Player>,
    /// The commands so far that have made requests, the current one last.
    commands: Vec<LiveCommand>,
    /// The name of the current command, until it makes a request.
    started: Option<String>,
    /// Why the first request that a replay could not answer failed.
    first_miss: Option<String>,
}

/// What the test has said.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) variables: BTreeMap<String, String>,
    /// As in a tape.
    pub(super) names: BTreeMap<String, String>,
    /// In lower case.
    pub(super) shown: BTreeSet<String>,
    pub(super) ignored: BTreeSet<String>,
}

pub(super) struct LiveCommand {
    pub(super) name: String,
    pub(super) calls: BTreeMap<String, LiveCall>,
}

/// A call of the provider, with its secrets.
#[derive(Default)]
pub(super) struct LiveCall {
    /// Known once it has ended.
    pub(super) name: Option<String>,
    pub(super) about: BTreeSet<String>,
    pub(super) secrets: BTreeSet<String>,
    pub(super) exchanges: Vec<(Place, Exchange)>,
}

impl Settings {
    pub(super) fn bindings(&self, place: &Place) -> Bindings {
        Bindings::new(place, &self.names, &self.variables)
    }
}

impl Deck {
    pub(super) fn for_recording(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            settings: Settings::default(),
            player: None,
            commands: Vec::new(),
            started: None,
            first_miss: None,
        }
    }

    pub(super) fn for_replay(path: &Path) -> Result<Self, String> {
        Ok(Self { player: Some(Player::new(Tape::read(path)?)), ..Self::for_recording(path) })
    }

    pub(super) fn is_replay(&self) -> bool {
        self.player.is_some()
    }

    pub(super) fn start_command(&mut self, name: &str) {
        self.started = Some(name.to_owned());
    }

    pub(super) fn name(&mut self, label: &str, fresh: String) -> String {
        // A brace would end the placeholder.
        let label = label.replace('}', "");
        let mut key = label.clone();
        for count in 2.. {
            if !self.settings.names.contains_key(&key) {
                break;
            }
            key = format!("{label}#{count}");
        }
        let recorded = self.player.as_ref().and_then(|player| player.name(&key));
        self.settings.names.entry(key).or_insert(recorded.unwrap_or(fresh)).clone()
    }

    pub(super) fn hear(&mut self, caller: Caller, message: Message) -> Reply {
        let is_request = matches!(message, Message::Request(_));
        if let Some(name) = self.started.take_if(|_| is_request) {
            self.commands.push(LiveCommand { name, calls: BTreeMap::new() });
        }
        let number = self.commands.len();
        let Some(command) = self.commands.last_mut() else {
            return Reply::error("a request came before the test's first step");
        };
        let call = command.calls.entry(caller.id.clone()).or_default();
        call.about.extend(caller.about);
        call.secrets.extend(caller.secrets);
        let request = match message {
            Message::Request(request) => request,
            Message::End(name) => {
                call.name = Some(name);
                return Reply::default();
            }
        };
        let exchange = request.exchange(&self.settings.ignored);
        call.secrets.extend(request.credentials);
        call.secrets.extend(secrets_by_name(&exchange, &self.settings.shown));
        let Some(player) = &mut self.player else {
            call.exchanges.push((request.place, exchange));
            return Reply::default();
        };

        let known = self.settings.bindings(&request.place);
        if let Some(answer) = player.play(number - 1, &caller.id, &call.about, &exchange, &known) {
            return Reply::replaying(answer);
        }
        let secrets = call.secrets.iter().flat_map(|secret| spellings(secret)).collect();
        let numbered = &mut BTreeMap::new();
        let shown = exchange.edited(&mut Scrubber { named: &known, secrets: &secrets, numbered });
        let problem = format!(
            "the recording {} has no answer left for this request, in command {number} ({}):\n  \
             {}\n{}\nIf the change is meant, run the test with {RECORD_VARIABLE}=1.",
            self.path.display(),
            command.name,
            shown.whole_request(),
            player.nearest(number - 1, &shown),
        );
        self.first_miss.get_or_insert_with(|| problem.clone());
        Reply::error(problem)
    }

    /// Writes a new recording, or checks that a replay went as recorded.
    pub(super) fn finish(&mut self) -> Result<(), String> {
        let path = self.path.display();
        if let Some(miss) = self.first_miss.take() {
            return Err(miss);
        }
        // A `unique_name` may have served as a password. A replay learns that like any other.
        let calls = || self.commands.iter().flat_map(|command| command.calls.values());
        self.settings.names.retain(|_, name| !calls().any(|call| call.secrets.contains(name)));
        if self.commands.is_empty() {
            return Err(format!(
                "no request reached the recording {path}. Give it to `recording(..)` of a workspace \
                 or a simulator, whose provider uses the `Client` of provider-sdk-rest."
            ));
        }
        match &self.player {
            Some(player) => match player.first_left_out(self.commands.len()) {
                Some(request) => Err(format!(
                    "the recording {path} has a request that was never sent, {request}\nIf the \
                     change is meant, run the test with {RECORD_VARIABLE}=1."
                )),
                None => Ok(()),
            },
            None => writer::tape(&self.commands, &self.settings)
                .and_then(|tape| tape.write(&self.path).map_err(|error| error.to_string()))
                .map_err(|problem| format!("cannot write the recording {path}: {problem}")),
        }
    }
}
