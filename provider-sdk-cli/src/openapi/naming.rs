//! Terraform's names for what an API names.

use std::collections::{BTreeMap, HashSet};

use super::read::path;
use crate::port::names;

/// A longer name would not fit on a line of code.
const LONGEST: usize = 60;

/// Lower-case words, with a letter first: `HTTPServerIDs` becomes `http_server_ids`.
pub fn snake(name: &str) -> String {
    if name.len() <= LONGEST && !name.is_empty() && name.bytes().all(|it| it.is_ascii_lowercase()) {
        return name.to_owned();
    }
    let letters: Vec<char> = name.chars().take(4 * LONGEST).collect();
    let is_lower = |at: usize| letters.get(at).is_some_and(char::is_ascii_lowercase);
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        // The last capital of `IDs` or `IPv4` starts no word.
        let is_ending = matches!(letters.get(at + 1), Some('s' | 'v')) && !is_lower(at + 2);
        if letter.is_ascii_uppercase() && is_lower(at + 1) && !is_ending {
            spaced.push(' ');
        }
        spaced.push(*letter);
    }
    let mut snake = names::snake(&spaced);
    snake.truncate(LONGEST);
    snake.trim_end_matches('_').to_owned()
}

/// Words that end in `s` and name one thing.
const NOT_PLURAL: &str = "alias analytics atlas aws bias canvas chaos cors ddos dns gas https iaas \
    ios kerberos kubernetes macos news nfs os paas postgres qos saas series sms tls";

pub fn singular(name: &str) -> String {
    let name = snake(name);
    let word = name.rsplit('_').next().unwrap_or_default();
    let start = &name[..name.len() - word.len()];
    let ends = |endings: &str| endings.split(' ').any(|ending| word.ends_with(ending));
    match word {
        "people" => format!("{start}person"),
        "children" => format!("{start}child"),
        "indices" => format!("{start}index"),
        "ips" | "ids" | "dbs" | "vms" | "apis" | "skus" | "menus" | "movies" => {
            name[..name.len() - 1].to_owned()
        }
        _ if NOT_PLURAL.split(' ').any(|it| it == word) => name,
        // `port` leaves these, since in an attribute's name they are more often no plural.
        _ if ends("as os") && word.len() > 3 => name[..name.len() - 1].to_owned(),
        _ => names::singular(&name),
    }
}

pub fn plural(name: &str) -> String {
    let ends = |endings: &str| endings.split(' ').any(|ending| name.ends_with(ending));
    match name.strip_suffix('y') {
        Some(stem) if !ends("ay ey oy uy") => format!("{stem}ies"),
        _ if ends("ss us alias x ch sh") => format!("{name}es"),
        _ if ends("s") => format!("{name}_list"),
        _ => format!("{name}s"),
    }
}

/// The last word of a name.
pub fn last_word(name: &str) -> String {
    snake(name).rsplit('_').next().unwrap_or_default().to_owned()
}

/// The names that a path offers, from the shortest: `alert`, then `team_alert`.
pub fn candidates(path: &str, is_singular: bool) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for literal in path::literals(path).into_iter().rev() {
        names.push(match names.last() {
            None if is_singular => singular(literal),
            None => snake(literal),
            Some(rest) if rest.starts_with(&singular(literal)) => rest.clone(),
            Some(rest) => snake(&format!("{}_{rest}", singular(literal))),
        });
    }
    if names.is_empty() { vec!["object".into()] } else { names }
}

/// One of each list's candidates, all distinct and none in `taken`. Where two clash, the shorter
/// path keeps the name, and paths of equal length both get a longer one.
pub fn distinct(all: &[Vec<String>], taken: &mut HashSet<String>) -> Vec<String> {
    let mut levels = vec![0; all.len()];
    loop {
        let mut rivals: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
        for (index, candidates) in all.iter().enumerate() {
            rivals.entry(&candidates[levels[index]]).or_default().push(index);
        }
        let before = levels.clone();
        for (name, mut indices) in rivals {
            indices.sort_by_key(|index| all[*index].len());
            let is_shortest =
                indices.get(1).is_none_or(|it| all[*it].len() > all[indices[0]].len());
            for index in indices.into_iter().skip(usize::from(is_shortest && !taken.contains(name)))
            {
                levels[index] = (levels[index] + 1).min(all[index].len() - 1);
            }
        }
        if levels == before {
            break;
        }
    }
    all.iter().zip(levels).map(|(candidates, level)| numbered(&candidates[level], taken)).collect()
}

/// `name`, with a number if it is taken. The result is then taken too.
pub fn numbered(name: &str, taken: &mut HashSet<String>) -> String {
    let stem = name.get(..LONGEST - 6).unwrap_or(name).trim_end_matches('_');
    let mut candidate = name.to_owned();
    let mut number = 1;
    while !taken.insert(candidate.clone()) {
        number += 1;
        candidate = format!("{stem}_{number}");
    }
    candidate
}

/// The name of an argument of a resource or a data source, where Terraform has words of its own.
pub fn unreserved(name: &str, owner: &str) -> String {
    let reserved =
        ["connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"];
    if !reserved.contains(&name) {
        return name.to_owned();
    }
    // The owner may be `catalog_2`, and no name starts with a digit.
    let noun = owner.rsplit('_').find(|word| word.starts_with(char::is_alphabetic));
    format!("{}_{name}", noun.unwrap_or(owner))
}

/// Whether a name is that of a secret itself, unlike `token_url`.
pub fn is_secret(name: &str) -> bool {
    let endings = "secret secrets password passwd passphrase token credential credentials \
        private_key secret_key api_key apikey access_key authorization authorization_header \
        connection_string kubeconfig";
    let name = format!("_{}", snake(name));
    endings.split(' ').any(|ending| name.strip_suffix(ending).is_some_and(|it| it.ends_with('_')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acronyms_stay_whole() {
        let names = ["HTTPServerIDs", "publicIPv4", "s3Bucket", "X-Rate", "2fa", "../é"].map(snake);
        assert_eq!(
            names,
            ["http_server_ids", "public_ipv4", "s3_bucket", "x_rate", "n2fa", "unnamed"]
        );
    }

    #[test]
    fn a_collection_names_one_object() {
        let names = "replicas repos databases branches statuses ips saas policies sshKeys people";
        assert_eq!(
            names.split(' ').map(singular).collect::<Vec<_>>().join(" "),
            "replica repo database branch status ip saas policy ssh_key person"
        );
    }

    #[test]
    fn a_reserved_name_takes_in_a_word_of_its_owner() {
        let names = ["org_team", "catalog_2", "time_95p"].map(|owner| unreserved("count", owner));
        assert_eq!(names, ["team_count", "catalog_count", "time_count"]);
    }

    #[test]
    fn a_clash_takes_in_the_parent() {
        let paths = [
            "/v1/teams/{team_id}/alerts/{id}",
            "/keys/{id}",
            "/repos/{a}/keys/{id}",
            "/orgs/{a}/hooks/{id}",
            "/repos/{a}/hooks/{id}",
            "/v2/keys/{id}",
            "/policies/{id}",
        ];
        let names = distinct(&paths.map(|path| candidates(path, true)), &mut HashSet::new());
        assert_eq!(names, ["alert", "key", "repo_key", "org_hook", "repo_hook", "key_2", "policy"]);
    }
}
