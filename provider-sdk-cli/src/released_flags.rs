//! Holds the commands and flags against the first release's.

use std::collections::BTreeSet;

use clap::{Arg, Command, CommandFactory};

use crate::Arguments;

const RELEASED: &str = include_str!("../../tests/release-1/api/cargo-provider.txt");

/// Lines for `command` and those below it, such that whatever breaks a script takes a line away.
fn list(command: &Command, name: &str, lines: &mut BTreeSet<String>) {
    let required = command.get_arguments().filter(|arg| arg.is_required_set());
    let required: Vec<_> = required.map(spelling).collect();
    lines.insert(format!("{name}: requires {required:?}"));
    for arg in command.get_arguments() {
        let flag = spelling(arg);
        lines.extend(facts(arg).iter().map(|fact| format!("{name} {flag}: {fact}")));
    }
    for subcommand in command.get_subcommands().filter(|command| command.get_name() != "help") {
        list(subcommand, &format!("{name} {}", subcommand.get_name()), lines);
    }
}

fn spelling(arg: &Arg) -> String {
    match arg.get_index() {
        Some(position) => format!("argument {position}"),
        None => format!("--{}", arg.get_long().unwrap()),
    }
}

fn facts(arg: &Arg) -> Vec<String> {
    let mut facts = vec![format!("{:?}", arg.get_action())];
    facts.extend(arg.get_short().map(|letter| format!("is also -{letter}")));
    facts.extend(arg.get_env().map(|name| format!("reads ${}", name.display())));
    facts.extend(arg.get_value_delimiter().map(|mark| format!("splits at `{mark}`")));
    facts.extend(arg.is_trailing_var_arg_set().then(|| "takes the rest".into()));
    if arg.get_action().takes_values() {
        facts.push(format!("defaults to {:?}", arg.get_default_values()));
        let choices = arg.get_possible_values();
        facts.extend(choices.iter().map(|choice| format!("takes {}", choice.get_name())));
    }
    facts
}

/// A line for each flag that lists the released flags which it cannot stand beside.
fn list_conflicts(command: &Command, name: &str, lines: &mut BTreeSet<String>) {
    let is_released = |arg: &&Arg| RELEASED.contains(&format!("{name} {}:", spelling(arg)));
    for arg in command.get_arguments().filter(|arg| !arg.is_global_set()) {
        let conflicts = command.get_arg_conflicts_with(arg).into_iter().filter(is_released);
        let conflicts: BTreeSet<_> = conflicts.map(spelling).collect();
        lines.insert(format!("{name} {}: conflicts with {conflicts:?}", spelling(arg)));
    }
}

#[test]
fn no_released_flag_is_removed_or_changed() {
    let mut tool = Arguments::command();
    tool.build();
    let mut current = BTreeSet::new();
    list(&tool, "provider", &mut current);
    for command in tool.get_subcommands() {
        list_conflicts(command, &format!("provider {}", command.get_name()), &mut current);
    }
    let gone: Vec<_> = RELEASED.lines().filter(|line| !current.contains(*line)).collect();
    assert!(gone.is_empty(), "Scripts rely on these. Restore them, and add beside them: {gone:#?}");
}
