//! Values to try for an argument, guessed from its name and from what its validators said.

use provider_sdk::value::{Dynamic, Number, Type, Value};

use super::message;

/// A kind of text that validators ask for.
struct Format {
    /// What an argument's name or an error calls it.
    words: &'static [&'static str],
    /// `#` stands for the digit that tells one sample from the next.
    patterns: &'static [&'static str],
}

const fn format(words: &'static [&'static str], patterns: &'static [&'static str]) -> Format {
    Format { words, patterns }
}

/// Hosts and addresses are those that are reserved for documentation, or private ranges.
const FORMATS: &[Format] = &[
    format(&["pem"], &["-----BEGIN PROBE-----\nAAA#\n-----END PROBE-----\n"]),
    format(&["arn", "arns"], &["arn:aws:iam::123456789012:role/probe#"]),
    format(&["cidr", "cidrs"], &["10.#.0.0/16", "2001:db8:#::/56"]),
    format(&["ipv6"], &["2001:db8::#"]),
    format(&["ip", "ips", "ipv4"], &["192.0.2.#"]),
    format(&["json", "policy"], &[r#"{"Id":"probe#"}"#]),
    format(&["url", "urls", "uri", "https"], &["https://probe#.invalid", "s3://probe/a#"]),
    format(&["email", "emails"], &["probe#@example.invalid"]),
    format(&["time", "timestamp", "date", "rfc3339"], &["2099-01-0#T00:00:00Z", "2099-01-0#"]),
    format(&["duration"], &["#h", "PT#H"]),
    format(&["uuid", "guid"], &["00000000-0000-4000-8000-00000000000#"]),
    format(&["base64"], &["AAA#"]),
    format(&["account"], &["12345678901#"]),
    format(&["domain", "hostname", "fqdn"], &["probe#.invalid"]),
    format(&["region", "regions"], &["us-west-#"]),
    format(&["bool", "boolean"], &["true", "false"]),
];

/// No list of allowed numbers is likely to have these, and most limits let them pass.
const ODD_NUMBERS: [i32; 2] = [37, 38];
const ODD_TEXT: &str = "probe#";
const LONGEST_TEXT: i128 = 256;

/// The scalar in a scalar, or in a collection of scalars.
pub fn scalar_type(ty: &Type) -> &Type {
    match ty {
        Type::List(element) | Type::Set(element) | Type::Map(element) => element,
        other => other,
    }
}

/// `scalars` as a value of `ty`, which keeps just the first unless it is a collection.
pub fn wrap(ty: &Type, scalars: &[Value]) -> Value {
    match ty {
        Type::List(_) => Value::List(scalars.to_vec()),
        Type::Set(_) => Value::Set(scalars.to_vec()),
        Type::Map(_) => {
            let entries = scalars.iter().enumerate();
            Value::Map(entries.map(|(at, item)| (format!("key{at}"), item.clone())).collect())
        }
        _ => scalars.first().cloned().unwrap_or_default(),
    }
}

/// A string or a number that only an argument without a list of allowed values accepts.
pub fn odd(scalar: &Type) -> Option<Value> {
    match scalar {
        Type::String => Some(numbered(ODD_TEXT, 1)),
        Type::Number => Some(ODD_NUMBERS[0].into()),
        _ => None,
    }
}

/// What a state might hold for a computed value. It differs from the first candidates.
pub fn computed(name: &str, ty: &Type) -> Value {
    sample(name, ty, 3)
}

/// The values to try, the likeliest first, given the errors about earlier tries. There is always one.
pub fn candidates(name: &str, ty: &Type, errors: &[String]) -> Vec<Value> {
    let scalar = scalar_type(ty);
    let listed = errors.iter().find_map(|error| listed(error, scalar));
    let scalars = listed.unwrap_or_else(|| match scalar {
        Type::String => texts(name, errors),
        Type::Number => numbers(errors),
        other => vec![sample(name, other, 1), sample(name, other, 2)],
    });
    let mut values: Vec<Value> = Vec::new();
    let singles = scalars.chunks(1);
    // Some collections must have two elements.
    let pairs = scalars.windows(2).take(2).filter(|pair| pair[0] != pair[1]);
    for value in singles.chain(pairs).map(|scalars| wrap(ty, scalars)) {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values
}

/// The values that `error` says are allowed, if they are all of this type.
pub fn listed(error: &str, scalar: &Type) -> Option<Vec<Value>> {
    let parse = |text: String| match scalar {
        Type::String => Some(Value::from(text)),
        Type::Number => text.parse::<Number>().ok().map(Value::from),
        _ => None,
    };
    message::choices(error)?.into_iter().map(parse).collect()
}

fn texts(name: &str, errors: &[String]) -> Vec<Value> {
    let said = errors.join(" ").to_lowercase();
    let mut patterns = patterns_for(name.split('_'));
    patterns.push(ODD_TEXT);
    patterns.extend(patterns_for(message::words(&said)));
    let mut texts: Vec<Value> =
        patterns.iter().flat_map(|pattern| [1, 2].map(|digit| numbered(pattern, digit))).collect();
    // A number in an error may be a limit on the length.
    let lengths = errors.iter().take(1).flat_map(|error| message::numbers(error));
    for length in lengths.filter(|length| (1..=LONGEST_TEXT).contains(length)).take(2) {
        texts.extend(["a", "b"].map(|letter| Value::from(letter.repeat(length as usize))));
    }
    texts.extend(["1", "2", "PROBE", "SAMPLE", "/probe1/", "/probe2/"].map(Value::from));
    texts
}

fn numbers(errors: &[String]) -> Vec<Value> {
    let limits = errors.iter().take(1).flat_map(|error| message::numbers(error)).take(3);
    let mut numbers = Vec::from(ODD_NUMBERS.map(i128::from));
    numbers.extend(limits.flat_map(|limit| [limit, limit.saturating_add(1)]));
    numbers.extend([1, 2, 0, 60, 120, 1024, 2048]);
    numbers.into_iter().map(Value::from).collect()
}

fn patterns_for<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'static str> {
    let words: Vec<&str> = words.collect();
    let is_named = |format: &&Format| format.words.iter().any(|word| words.contains(word));
    FORMATS.iter().filter(is_named).flat_map(|format| format.patterns).copied().collect()
}

fn numbered(pattern: &str, digit: u8) -> Value {
    pattern.replace('#', &digit.to_string()).into()
}

fn sample(name: &str, ty: &Type, digit: u8) -> Value {
    match ty {
        Type::Bool => Value::Bool(digit % 2 == 1),
        Type::Number => digit.into(),
        Type::String => numbered(patterns_for(name.split('_')).first().unwrap_or(&ODD_TEXT), digit),
        Type::List(element) | Type::Set(element) | Type::Map(element) => {
            wrap(ty, &[sample(name, element, digit)])
        }
        Type::Tuple(types) => {
            Value::Tuple(types.iter().map(|ty| sample(name, ty, digit)).collect())
        }
        Type::Object(object) => {
            let entries =
                object.iter().map(|(name, ty)| (name.to_owned(), sample(name, ty, digit)));
            Value::Object(entries.collect())
        }
        _ => Value::Dynamic(Dynamic::new(numbered(ODD_TEXT, digit)).into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(name: &str, ty: &Type, error: &str) -> Vec<String> {
        candidates(name, ty, &[error.to_owned()]).iter().map(Value::to_string).collect()
    }

    #[test]
    fn the_name_and_the_errors_suggest_values() {
        assert_eq!(shown("cidr_block", &Type::String, "")[0], r#""10.1.0.0/16""#);
        assert_eq!(shown("peer", &Type::String, "not a valid IP address")[2], r#""192.0.2.1""#);
        assert!(shown("ttl", &Type::Number, "in the range (300 - 900)").contains(&"301".into()));
        let ports = Type::Set(Type::Number.into());
        assert_eq!(shown("ports", &ports, "one of [80 443]"), ["[80]", "[443]", "[80, 443]"]);
    }
}
