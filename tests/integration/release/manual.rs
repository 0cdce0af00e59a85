//! The manual's pages agree with rustdoc, with the source and with each other.

use std::fs;
use std::path::{Path, PathBuf};

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn read(path: impl AsRef<Path>) -> String {
    let path = repository().join(path);
    let text = fs::read_to_string(&path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
    text.replace("\r\n", "\n")
}

fn entries(directory: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(repository().join(directory)).unwrap().map(|entry| entry.unwrap().path())
}

fn pages() -> Vec<PathBuf> {
    let all = entries("").chain(entries("docs"));
    all.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// Each line, with the language of the code block that it is in, if any.
fn lines(page: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    let mut language = None;
    page.lines().map(move |line| {
        if let Some(opening) = line.strip_prefix("```") {
            language = language.xor(Some(opening));
        }
        (language, line)
    })
}

#[test]
fn what_rustdoc_shows_too_is_a_current_copy() {
    const START: &str = "<!-- from ";
    const END: &str = "<!-- end -->";
    for page in pages() {
        let text = read(&page);
        let mut parts = text.split(START);
        let mut current = parts.next().unwrap().to_owned();
        for part in parts {
            let (source, rest) = part.split_once(" -->").unwrap();
            let (_, rest) = rest.split_once(END).unwrap();
            current += &format!("{START}{source} -->\n{}{END}{rest}", read(source));
        }
        if current != text {
            let may_update = std::env::var_os("UPDATE_SNAPSHOTS").is_some();
            assert!(may_update, "{page:?} differs from its sources: see CONTRIBUTING.md");
            fs::write(page, current).unwrap();
        }
    }
}

#[test]
fn no_example_has_a_hidden_line() {
    for page in pages() {
        for (language, line) in lines(&read(&page)) {
            let is_rust = language.is_some_and(|language| language.starts_with("rust"));
            let is_hidden = line.split_whitespace().next() == Some("#");
            assert!(!(is_rust && is_hidden), "{page:?} would show `{line}`");
        }
    }
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = lines(page).filter(|(code, line)| code.is_none() && line.starts_with('#'));
    let anchor = |heading: &str| {
        let text = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        text.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    headings.map(|(_, heading)| anchor(heading)).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = read(&page);
        let prose = lines(&text).filter(|(code, _)| code.is_none());
        let links = prose.flat_map(|(_, line)| line.split("](").skip(1));
        for link in links.filter_map(|rest| rest.split(')').next()).filter(|l| !l.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor =
                || anchor.is_empty() || anchors(&read(&target)).contains(&anchor.into());
            if !(target.exists() && has_anchor()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_index_lists_every_page() {
    let index = read("docs/README.md");
    for page in entries("docs") {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || index.contains(&format!("]({name})")), "{name} is missing");
    }
}

/// All Rust source below `path`, with each string that is continued over lines on one.
fn source(path: PathBuf) -> String {
    if path.is_dir() {
        return entries(path).map(source).collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return String::new();
    }
    read(path).split("\\\n").map(str::trim_start).collect()
}

#[test]
fn troubleshooting_quotes_real_messages() {
    let crates = ["", "-macros", "-rest", "-testing", "-cli"];
    let sources =
        crates.map(|suffix| source(repository().join(format!("provider-sdk{suffix}/src"))));
    let page = read("docs/troubleshooting.md");
    let quotations = page.split('*').skip(1).step_by(2);
    let parts: Vec<_> = quotations.flat_map(|text| text.split('…')).map(str::trim).collect();
    assert!(parts.len() > 50);
    let is_lost = |part: &&str| !sources.iter().any(|source| source.contains(part));
    assert_eq!(parts.into_iter().filter(is_lost).collect::<Vec<_>>(), [""; 0]);
}
