//! Reads the `#[tf]` words back from the source that `port` wrote.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Ported {
    src: PathBuf,
}

impl Ported {
    pub fn read(project: &Path) -> Self {
        Self { src: project.join("src") }
    }

    /// The words on the field at a path such as `subject.country`, on one line.
    pub fn words(&self, resource: &str, path: &str) -> String {
        let (_, module) = resource.split_once('_').unwrap();
        let own = fs::read_to_string(self.src.join(format!("resources/{module}.rs"))).unwrap();
        let shared = fs::read_to_string(self.src.join("shared.rs")).unwrap_or_default();
        let mut body = own.split_once("pub struct ").unwrap().1;
        let mut words = String::new();
        for name in path.split('.') {
            let (found, ty) = field(body, name);
            words = found;
            let source = if ty.contains("shared::") { &shared } else { &own };
            let name = ty.trim_end_matches('>').rsplit(['<', ':', ' ']).next().unwrap();
            body = source.split_once(&format!("pub struct {name} {{")).map_or("", |(_, rest)| rest);
        }
        words
    }
}

/// The words and the type of a field of the struct that `body` starts in.
fn field<'a>(body: &'a str, name: &str) -> (String, &'a str) {
    let mut attribute: Vec<&str> = Vec::new();
    for line in body.lines().skip(1).map(str::trim).take_while(|line| *line != "}") {
        let Some((found, ty)) = line.strip_prefix("pub ").and_then(|line| line.split_once(':'))
        else {
            attribute.extend((!line.starts_with("///")).then_some(line));
            continue;
        };
        if found.trim_start_matches("r#").trim_end_matches('_') == name {
            let joined = attribute.join(" ");
            let words = joined.trim_start_matches("#[tf(").trim_end_matches(")]");
            return (words.trim().to_owned(), ty.trim_end_matches(','));
        }
        attribute.clear();
    }
    panic!("no field `{name}` in {body}");
}
