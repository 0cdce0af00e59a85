use super::*;

#[test]
fn diagnostics_keep_their_order_without_duplicates() {
    let (error, warning) = (Diagnostic::error("Bad", "fix it"), Diagnostic::warning("Old", ""));
    let mut all = Diagnostics::from(warning.clone());
    assert!(!all.has_errors());
    all.extend([error.clone().at("port"), warning, error.clone(), error.at("port")]);
    assert_eq!((all.len(), all.errors().count(), all.warnings().count()), (3, 2, 1));
    let lines = "Old: rule[0]\nBad: rule[0].port: fix it\nBad: rule[0]: fix it";
    assert_eq!(all.at(path("rule[0]")).to_string(), lines);
}

#[test]
fn an_error_gathers_its_path_from_the_inside_out() {
    let error = Error::new("too low").at("port").at(path("rule[0]")).with_summary("Bad");
    assert_eq!(error.kind(), ErrorKind::Failure);
    assert_eq!(error.clone().deferrable().kind(), ErrorKind::Deferrable);
    let expected = Diagnostic::error("Bad", "too low").at(path("rule[0].port"));
    assert_eq!(Diagnostic::from(error), expected);
}

#[derive(Debug)]
struct Outer(&'static str, std::fmt::Error);

impl std::fmt::Display for Outer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.replace("CAUSE", &self.1.to_string()))
    }
}

impl std::error::Error for Outer {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.1)
    }
}

#[test]
fn an_error_tells_each_cause_once() {
    for text in ["request failed", "request failed: CAUSE"] {
        let result = Err::<(), _>(Outer(text, std::fmt::Error)).context("reading");
        assert_eq!(failure(result), format!("reading: request failed: {}", std::fmt::Error));
    }
}

#[test]
fn context_keeps_the_path_and_the_kind() {
    let error = Err::<(), _>(Error::new("gone").at("id").deferrable()).context("reading");
    assert_eq!(error, Err(Error::new("reading: gone").at("id").deferrable()));
}
