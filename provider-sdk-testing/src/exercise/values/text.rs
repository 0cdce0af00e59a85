//! Strings to try. No schema says that a string is a URL or a date, so that is guessed.
//!
//! Whatever could be taken for a host is on loopback or under `.invalid`.

use std::net::IpAddr;

use provider_sdk::value::{Number, Value};

use super::pattern;
use crate::exercise::shape::{Kind, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Word,
    /// A path or a file's name.
    File,
    Digits,
    Url,
    Host,
    HostAndPort,
    Email,
    Ipv4,
    Ipv6,
    Network,
    Mac,
    Uuid,
    Timestamp,
    Date,
    Duration,
    Json,
}

/// The words that suggest each form, in a field's name or in the error that refused a value.
const CLUES: &[(Form, &[&str])] = &[
    (Form::Url, &["url", "urls", "uri", "uris", "website", "homepage", "endpoint", "link"]),
    (Form::Email, &["email", "emails", "mail"]),
    (Form::Network, &["cidr", "cidrs", "subnet"]),
    (Form::Mac, &["mac"]),
    (Form::Ipv6, &["ipv6"]),
    (Form::Ipv4, &["ip", "ips", "ipv4"]),
    (Form::HostAndPort, &["socket", "addr"]),
    (Form::Host, &["host", "hosts", "hostname", "domain", "domains", "fqdn", "server", "address"]),
    (Form::Uuid, &["uuid", "guid"]),
    (Form::Timestamp, &["timestamp", "rfc3339", "3339"]),
    (Form::Date, &["date"]),
    (Form::Duration, &["duration", "timeout", "interval"]),
    (Form::Json, &["json"]),
    (Form::File, &["path", "file", "filename", "directory"]),
];

pub(super) fn samples(shape: &Shape, like: Option<&str>, count: usize) -> Vec<Value> {
    let form = Form::guess(shape, like);
    let usual = (1..=count).filter_map(|n| fitted(shape, form, form.write(like, n)));
    let patterns = shape.rules.pattern.iter();
    let matches = patterns.flat_map(|regex| (0..count).filter_map(|n| pattern::matching(regex, n)));
    let matches = matches.filter(|text| names_no_real_host(form, text));
    let mut texts: Vec<String> = matches.collect();
    // A pattern such as `^https://` says less than the form does.
    let position =
        if matches!(form, Form::Url | Form::Email | Form::Host) { 0 } else { texts.len() };
    texts.splice(position..position, usual);
    texts.into_iter().map(Value::from).collect()
}

pub(super) fn of_length(shape: &Shape, like: Option<&str>, length: usize) -> Option<Value> {
    let text = match Form::guess(shape, like) {
        _ if shape.rules.pattern.is_some() => return None,
        Form::Word | Form::File => "x".repeat(length),
        Form::Url => {
            let start = "https://exercise.invalid/";
            format!("{start}{}", "x".repeat(length.checked_sub(start.len())?))
        }
        _ => return None,
    };
    Some(text.into())
}

/// Free text with capitals, a space and characters that need escaping.
pub(super) fn awkward(shape: &Shape, like: Option<&str>) -> Option<Value> {
    let is_free = Form::guess(shape, like) == Form::Word && shape.rules.pattern.is_none();
    is_free.then(|| "Exercise é&1".into())
}

/// The values that an error suggests, as `must be an IP address` or `one of ["a" "b"]` does.
pub(super) fn suggested(shape: &Shape, error: &str) -> Vec<Value> {
    let starts = ["one of", "such as", "from ", "between ", "at least ", "in the range"];
    let examples = starts.iter().find_map(|start| Some(error.split_once(start)?.1)).unwrap_or("");
    let examples = examples.split(", got").next().unwrap_or_default();
    match shape.kind {
        Kind::Number => {
            let words = examples.split(|c: char| !c.is_ascii_digit());
            words.filter_map(|word| word.parse::<Number>().ok()).take(2).map(Value::from).collect()
        }
        Kind::String => {
            let form = Form::guess(shape, None);
            let quoted = examples.split('"').skip(1).step_by(2).map(str::to_owned);
            let mut texts: Vec<_> = quoted.filter(|text| names_no_real_host(form, text)).collect();
            // Before this, an error names the field and the request.
            let demand = ["must ", "expected ", "valid "].iter().find_map(|w| error.split_once(w));
            if let Some(form) = demand.and_then(|(_, demand)| Form::named_in(demand)) {
                texts.extend([1, 2].map(|n| form.write(None, n)));
            }
            texts.into_iter().map(Value::from).collect()
        }
        _ => Vec::new(),
    }
}

/// `text` within the limits on its length. Its end is kept, which is where samples differ.
fn fitted(shape: &Shape, form: Form, text: String) -> Option<String> {
    let limits = &shape.rules.length;
    let length = text.chars().count();
    if limits.admit_count(length) {
        return Some(text);
    }
    if !matches!(form, Form::Word | Form::File) {
        return None;
    }
    let padding =
        "x".repeat(limits.fewest().unwrap_or(0).min(super::MOST_CHARACTERS).saturating_sub(length));
    let excess = length.saturating_sub(limits.most().unwrap_or(length));
    Some(padding.chars().chain(text.chars().skip(excess)).collect())
}

/// For text that this module did not compose.
fn names_no_real_host(form: Form, text: &str) -> bool {
    let is_address = matches!(
        form,
        Form::Url
            | Form::Host
            | Form::HostAndPort
            | Form::Email
            | Form::Ipv4
            | Form::Ipv6
            | Form::Network
    );
    !is_address
        && !text.contains("://")
        && !text.split([' ', '/', '@']).any(|part| {
            let host = part.rsplit_once(':').map_or(part, |(host, _)| host);
            part.parse::<IpAddr>().is_ok() || is_host(host)
        })
}

/// Whether `text` is an IPv4 address or a name with a dot, such as `example.com` but not `v1.2`.
fn is_host(text: &str) -> bool {
    let is_name = text.rsplit_once('.').is_some_and(|(rest, last)| {
        !rest.is_empty() && last.len() > 1 && last.chars().all(char::is_alphabetic)
    });
    text.parse::<IpAddr>().is_ok() || (is_name && !text.contains(' '))
}

impl Form {
    fn guess(shape: &Shape, like: Option<&str>) -> Self {
        let named = Self::named_in(&shape.name);
        let like = like.filter(|like| !like.is_empty());
        match (like.map(Self::of), named) {
            // `notes.txt` looks like a host, and `db` like a word.
            (Some(Self::Word | Self::Host), Some(Self::File)) => Self::File,
            (Some(Self::Word), Some(Self::Host | Self::HostAndPort | Self::Url)) => Self::Host,
            (Some(form), _) | (None, Some(form)) => form,
            (None, None) if shape.description.contains("URL") => Self::Url,
            (None, None) if shape.description.contains("JSON") => Self::Json,
            (None, None) if shape.description.contains("host") => Self::Host,
            (None, None) => Self::Word,
        }
    }

    fn named_in(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let words: Vec<&str> = text.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        let found = CLUES.iter().find(|(_, clues)| clues.iter().any(|clue| words.contains(clue)));
        found.map(|(form, _)| *form)
    }

    fn of(text: &str) -> Self {
        let outline = text.replace(|c: char| c.is_ascii_hexdigit(), "0");
        let is_ip = |text: &str| text.parse::<IpAddr>().is_ok();
        let is_duration = text.starts_with(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || "hms".contains(c));
        let has_port = text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let forms = [
            (
                Self::Json,
                text.trim_start().starts_with(['{', '[']) && Value::from_plain_json(text).is_ok(),
            ),
            (Self::Word, text.contains(char::is_whitespace)),
            (Self::Url, text.contains("://")),
            (Self::Digits, text.len() < 10 && text.chars().all(|c| c.is_ascii_digit())),
            (Self::Ipv6, is_ip(text) && text.contains(':')),
            (Self::Ipv4, is_ip(text)),
            (Self::Network, text.split_once('/').is_some_and(|(address, _)| is_ip(address))),
            (Self::Mac, outline == "00:00:00:00:00:00"),
            (Self::Uuid, outline == "00000000-0000-0000-0000-000000000000"),
            (Self::Timestamp, outline.starts_with("0000-00-00T")),
            (Self::Date, outline == "0000-00-00"),
            (Self::Duration, is_duration),
            (Self::Email, text.contains('@')),
            (Self::HostAndPort, has_port),
            (Self::Host, is_host(text.split('/').next().unwrap_or(text))),
        ];
        forms.into_iter().find(|(_, fits)| *fits).map_or(Self::Word, |(form, _)| form)
    }

    /// Sample number `n`, from 1.
    fn write(self, like: Option<&str>, n: usize) -> String {
        let like = like.unwrap_or_default();
        let is_name = |c: char| c.is_ascii_alphanumeric() || "-_/".contains(c);
        match self {
            // A name keeps its start, by which sweepers know it, and stays as unique as it was.
            Self::Word if !like.is_empty() && like.chars().all(is_name) => format!("{like}x{n}"),
            Self::File if like.contains('.') && !like.contains(' ') => {
                let (directory, name) = like.split_at(like.rfind('/').map_or(0, |slash| slash + 1));
                format!("{directory}{name}.x{n}")
            }
            Self::File if !like.is_empty() => format!("{like}x{n}"),
            Self::Word | Self::File => format!("exercise{n}"),
            Self::Digits => {
                let number = like.parse::<usize>().unwrap_or(0) + n;
                format!("{number:0width$}", width = like.len())
            }
            Self::Url => {
                let scheme = like.split_once("://").map_or("https", |(scheme, _)| scheme);
                format!("{scheme}://exercise{n}.invalid/path")
            }
            Self::Host => format!("exercise{n}.invalid"),
            Self::HostAndPort => format!("127.0.0.{}:9", n + 1),
            Self::Email => format!("exercise{n}@exercise.invalid"),
            Self::Ipv4 => format!("127.0.0.{}", n + 1),
            Self::Ipv6 if n == 1 => "::1".to_owned(),
            Self::Ipv6 => format!("::ffff:127.0.0.{n}"),
            Self::Network => format!("127.0.{n}.0/24"),
            Self::Mac => format!("02:00:00:00:00:{n:02x}"),
            Self::Uuid => format!("00000000-0000-4000-8000-{n:012x}"),
            Self::Timestamp => format!("{}-01-02T03:04:05Z", 2040 + n),
            Self::Date => format!("{}-01-02", 2040 + n),
            Self::Duration => format!("{n}h"),
            Self::Json if like.trim_start().starts_with('[') => format!("[{n}]"),
            Self::Json => format!("{{\"exercise\":{n}}}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn string(name: &str) -> Shape {
        Shape { kind: Kind::String, name: name.into(), ..Shape::default() }
    }

    fn first(name: &str, like: Option<&str>) -> String {
        samples(&string(name), like, 1)[0].as_str().unwrap().to_owned()
    }

    #[test]
    fn a_sample_has_the_form_of_the_value_that_works() {
        let cases = [
            ("name", "tf-acc-a", "tf-acc-ax1"),
            ("path", "docs/a.txt", "docs/a.txt.x1"),
            ("mode", "0644", "0645"),
            ("text", "two words", "exercise1"),
            ("every", "2h45m", "1h"),
            ("until", "2030-05-06T07:08:09Z", "2041-01-02T03:04:05Z"),
            ("policy", r#"{"a": 1}"#, r#"{"exercise":1}"#),
        ];
        for (name, like, sample) in cases {
            assert_eq!(first(name, Some(like)), sample);
        }
    }

    #[test]
    fn no_sample_names_a_real_host() {
        let real = [
            "https://example.com/hook",
            "postgres://user@example.com:5432/db",
            "example.com",
            "example.com/team/image",
            "example.com:443",
            "me@example.com",
            "192.0.2.1",
            "192.0.2.0/24",
            "2001:db8::1",
            "[2001:db8::1]:443",
        ];
        let named = ["url", "callback_uri", "host", "email", "source_ip", "cidr", "endpoint"];
        let cases = real.iter().map(|like| ("target", Some(*like)));
        for (name, like) in
            cases.chain(named.map(|name| (name, None))).chain([("host", Some("db"))])
        {
            for sample in samples(&string(name), like, 6) {
                let text = sample.as_str().unwrap();
                let is_safe = text.contains(".invalid") || text.contains("127.0.") || text == "::1";
                assert!(is_safe && !text.contains("example"), "{name} {like:?}: {text}");
            }
        }
    }

    #[test]
    fn neither_a_pattern_nor_an_error_leads_to_a_real_host() {
        let mut shape = string("target");
        shape.rules.pattern = Some(r"^[a-z]+\.com$".into());
        assert_eq!(samples(&shape, None, 1), ["exercise1".into()]);

        let error = r#"must be a URL, such as "https://example.com" or "example.com:80""#;
        let urls =
            ["https://exercise1.invalid/path".into(), "https://exercise2.invalid/path".into()];
        assert_eq!(suggested(&shape, error), urls);
    }

    #[test]
    fn an_error_suggests_the_values_that_it_lists() {
        let error = r#"Attribute tier value must be one of: ["hot" "cold"], got: "exercise1""#;
        assert_eq!(suggested(&string("tier"), error), ["hot".into(), "cold".into()]);
    }
}
