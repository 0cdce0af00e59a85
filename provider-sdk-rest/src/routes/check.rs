//! The checks of routes that run while the provider is compiled.

use provider_sdk::Model;
use provider_sdk::api::has_field;

use crate::client::template::{Split, split, split_once};

/// Returns `path` if each of its placeholders is a field of `M`, which is called `owner`.
#[track_caller]
pub(super) const fn checked<M: Model>(path: &'static str, owner: &str) -> &'static str {
    if let Some((_, rest)) = split_once(path, b':')
        && matches!(rest.as_bytes(), [b'/', b'/', ..])
    {
        fail(&["the route `", path, "` must be a path below the client's endpoint"]);
    }
    let mut rest = path;
    while let Some(Split { before, name, after }) = split(rest) {
        if has_brace(before) || has_brace(name) {
            break;
        }
        if !has_field::<M>(name) {
            fail(&["`", name, "` in the route `", path, "` is no field of ", owner]);
        }
        rest = after;
    }
    if has_brace(rest) {
        fail(&["the route `", path, "` has a brace without its partner"]);
    }
    path
}

const fn has_brace(text: &str) -> bool {
    split_once(text, b'{').is_some() || split_once(text, b'}').is_some()
}

/// Panics with `parts` joined, since a constant cannot format.
#[track_caller]
const fn fail(parts: &[&str]) -> ! {
    let mut message = [0; 1024];
    let mut length = 0;
    let mut rest = parts;
    while let [part, others @ ..] = rest {
        if length + part.len() <= message.len() {
            let free = message.split_at_mut(length).1;
            free.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
            length += part.len();
        }
        rest = others;
    }
    match str::from_utf8(message.split_at(length).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}

#[cfg(test)]
mod tests {
    use provider_sdk::Object;

    use super::*;

    #[derive(Object)]
    struct Hook {
        #[tf(rename = "repo")]
        repository: String,
    }

    #[test]
    fn each_mistake_is_named() {
        assert_eq!(checked::<Hook>("a/{repo}:run?b={repo}", "it"), "a/{repo}:run?b={repo}");
        for (path, expected) in [
            (
                "{repo}/{repository}",
                "`repository` in the route `{repo}/{repository}` is no field of it",
            ),
            ("a/{}", "`` in the route"),
            ("a/{repo", "a brace without its partner"),
            ("a/{repo/{repo}", "a brace without its partner"),
            ("repo}/{repo}", "a brace without its partner"),
            ("https://example.com/a", "must be a path below the client's endpoint"),
        ] {
            let panic = std::panic::catch_unwind(|| checked::<Hook>(path, "it")).unwrap_err();
            let message = panic.downcast::<String>().unwrap();
            assert!(message.contains(expected), "{message}");
        }
    }
}
