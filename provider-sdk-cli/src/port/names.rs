//! Rust names for Terraform's. Each has only ASCII letters, digits and `_`, whatever it came from.

use std::collections::HashSet;

const LONGEST: usize = 100;

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// Keywords that `r#` does not free.
const PATH_KEYWORDS: &str = "crate self super";

/// What a generated file uses, or its author soon will.
const TAKEN_TYPES: &str = "Action Attr BTreeMap Box Client Clone Close Config Configure Create \
    CustomType DataSource Default Delete Diagnostic Diagnostics Dynamic Ephemeral Err Error \
    ExitCode Fetch Identity Import Invoke Json Lease Lifecycle List Lookup Maybe Move None Number \
    Object Ok Open Option Perform Plan Preview Provider Read Renew Resource Result ResultExt \
    Search Self Server Set Setup Some String Update Upgrades Vec WriteOnly";

/// The same, for a file that has routes.
const TAKEN_REST_TYPES: &str = "Auth Connection Document Operation Paging Partial Request Rest \
    RestLookup RestSearch RestServer Routes Status Step Url";

/// A function's name is also a type's, so it must not hide one.
const TAKEN_FUNCTIONS: &str = "bool provider_sdk shared std unwritten";

/// Windows keeps these, and `com` or `lpt` with a digit, for devices.
const DEVICES: &str = "aux con nul prn";

/// The derives define these beside each struct.
const TWINS: [&str; 5] = ["", "Input", "InputFields", "Computed", "Identity"];

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

/// Whether the derives take `name` without `exact_name`.
pub fn is_usual(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'))
}

/// Lower-case words, with a letter first.
pub fn snake(name: &str) -> String {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && spaced.ends_with(|c: char| c.is_ascii_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphanumeric() { letter } else { ' ' });
    }
    spaced.truncate(LONGEST);
    let snake = spaced.split_whitespace().collect::<Vec<_>>().join("_").to_ascii_lowercase();
    match snake.chars().next() {
        None => "unnamed".into(),
        Some('0'..='9') => format!("n{snake}"),
        Some(_) => snake,
    }
}

pub fn pascal(snake: &str) -> String {
    let words = snake.split('_').filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_ascii_uppercase() + rest).collect()
}

/// Whether a derive is sure to turn the struct name `pascal(snake)` back into `snake`.
pub fn survives_pascal(snake: &str) -> bool {
    snake.split('_').all(|word| word.len() > 1 && word.starts_with(char::is_lowercase))
}

/// What one element of `plural` is called, where English makes that plain.
pub fn singular(plural: &str) -> String {
    let word = plural.rsplit('_').next().unwrap_or_default();
    let ends = |endings: &str| endings.split(' ').any(|ending| word.ends_with(ending));
    let (cut, ending) = match word {
        _ if word.len() < 4 || ends("ss us is as os https series kubernetes") => (0, ""),
        _ if ends("sses xes ches shes aliases statuses") && !ends("caches niches") => (2, ""),
        _ if ends("ies") && !ends("cookies") => (3, "y"),
        _ => (usize::from(ends("s")), ""),
    };
    format!("{}{ending}", &plural[..plural.len() - cut])
}

/// Hands out names that differ from each other.
#[derive(Clone, Default)]
pub struct Scope(HashSet<String>);

impl Scope {
    /// For the structs of a file that uses the prelude of `provider-sdk-rest`.
    pub fn beside_routes() -> Self {
        Self(TAKEN_REST_TYPES.split(' ').map(String::from).collect())
    }

    /// `name`, numbered if it is taken.
    pub fn unique(&mut self, name: &str) -> String {
        let (mut candidate, mut number) = (name.to_owned(), 1);
        while !self.0.insert(candidate.clone()) {
            number += 1;
            candidate = format!("{}_{number}", name.trim_end_matches('_'));
        }
        candidate
    }

    /// A field or a parameter.
    pub fn field(&mut self, name: &str) -> String {
        let name = snake(name);
        let name = self.unique(&if is_in(PATH_KEYWORDS, &name) { name + "_" } else { name });
        if is_in(KEYWORDS, &name) { format!("r#{name}") } else { name }
    }

    /// An enum's variant.
    pub fn variant(&mut self, name: &str) -> String {
        let name = pascal(&snake(name));
        let name = if name == "Self" { "Itself".into() } else { name };
        let mut numbered = (2..).map(|number| format!("{name}{number}"));
        let mut candidate = name.clone();
        while !self.0.insert(candidate.clone()) {
            candidate = numbered.next().unwrap_or_default();
        }
        candidate
    }

    /// A module, its file, and the function in it if it has one.
    pub fn module(&mut self, snake: &str) -> String {
        let is_device = snake.len() == 4
            && (snake.starts_with("com") || snake.starts_with("lpt"))
            && snake.ends_with(char::is_numeric);
        let lists = [KEYWORDS, PATH_KEYWORDS, TAKEN_FUNCTIONS, DEVICES];
        let is_taken = is_device || lists.iter().any(|list| is_in(list, snake));
        self.unique(&format!("{snake}{}", if is_taken { "_" } else { "" }))
    }

    /// The first free one of these struct names, given in snake case, or else the last, numbered.
    pub fn structure(&mut self, candidates: &[String]) -> String {
        let last = candidates.last().map(|last| pascal(last)).unwrap_or_default();
        let mut names = candidates.iter().map(|name| pascal(name));
        let mut number = 1;
        loop {
            let name = names.next().unwrap_or_else(|| {
                number += 1;
                format!("{last}{number}")
            });
            let family = TWINS.map(|suffix| format!("{name}{suffix}"));
            if !is_in(TAKEN_TYPES, &name) && !family.iter().any(|name| self.0.contains(name)) {
                self.0.extend(family);
                return name;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_becomes_a_distinct_identifier() {
        let mut scope = Scope::default();
        let names = ["type", "self", "Self", "2fa", "maxAge", "max-age", "../\"\n", "é", "_a__b"];
        assert_eq!(
            names.map(|name| scope.field(name)).join(" "),
            "r#type self_ self_2 n2fa max_age max_age_2 unnamed unnamed_2 a_b"
        );
        let modules = ["mod", "con", "com1", "bool", "bucket"].map(|name| scope.module(name));
        assert_eq!(modules.join(" "), "mod_ con_ com1_ bool_ bucket");
    }

    #[test]
    fn a_struct_avoids_the_prelude_and_the_twins_of_others() {
        let mut scope = Scope::default();
        let mut name = |a: &str, b: &str| scope.structure(&[a.into(), b.into()]);
        assert_eq!(name("string", "random_string"), "RandomString");
        assert_eq!(name("job", "x"), "Job");
        assert_eq!(name("job_input", "job_job_input"), "JobJobInput");
        assert_eq!(name("job", "job"), "Job2");
    }

    #[test]
    fn plurals_lose_their_ending() {
        let plurals = "rules policies addresses prefixes aliases caches status alias dns ip_set";
        assert_eq!(
            plurals.split(' ').map(singular).collect::<Vec<_>>().join(" "),
            "rule policy address prefix alias cache status alias dns ip_set"
        );
    }
}
