//! The files of a description, and the references among them.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::Schema;
use super::syntax::{MOST_VALUES, parse};
use crate::text;

/// For all files together, with YAML's aliases written out.
const MOST_BYTES: u64 = 64 << 20;

/// A file is read when a reference first leads to it, and lives until the tool ends.
#[derive(Default)]
pub struct Files {
    by_path: RefCell<HashMap<PathBuf, Result<&'static File, String>>>,
    root: RefCell<Option<Node>>,
    bytes: Cell<u64>,
    values: Cell<usize>,
    /// The named schemas that have a schema in their `allOf`, by that one's address.
    subtypes: RefCell<HashMap<usize, Vec<Node>>>,
    /// What has been worked out already, by the addresses that it came from.
    targets: RefCell<HashMap<usize, Node>>,
    pub(super) schemas: RefCell<HashMap<Vec<usize>, Schema>>,
    /// The places of each warning.
    warnings: RefCell<BTreeMap<String, BTreeSet<String>>>,
}

struct File {
    files: &'static Files,
    path: PathBuf,
    /// What messages call it.
    name: String,
    content: Value,
}

/// A value in a file.
#[derive(Clone)]
pub struct Node {
    file: &'static File,
    pointer: Rc<str>,
    pub value: &'static Value,
}

impl Files {
    /// The top of a description's main file.
    pub fn open(path: &Path) -> Result<Node> {
        let files: &'static Self = Box::leak(Box::default());
        let file = files.read(path, path.display().to_string())?;
        files.by_path.borrow_mut().insert(file.path.clone(), Ok(file));
        let root = Node { file, pointer: "".into(), value: &file.content };
        files.root.replace(Some(root.clone()));
        Ok(root)
    }

    fn read(&'static self, path: &Path, name: String) -> Result<&'static File> {
        let cannot_read = || format!("cannot read `{name}`");
        ensure!(
            !name.contains("://"),
            "`{name}` is a URL, and this tool fetches nothing: download it first"
        );
        let metadata = fs::metadata(path).with_context(cannot_read)?;
        ensure!(metadata.is_file(), "`{name}` is not a file");
        let too_large = || format!("with `{name}`, the description has more than 64 MiB");
        ensure!(self.bytes.get() + metadata.len() <= MOST_BYTES, too_large());

        let content = parse(&text::read(path)?).with_context(cannot_read)?;
        let (values, text_bytes) = size(&content);
        self.bytes.set(self.bytes.get() + metadata.len().max(text_bytes));
        self.values.set(self.values.get() + values);
        ensure!(self.bytes.get() <= MOST_BYTES, too_large());
        ensure!(
            self.values.get() <= MOST_VALUES,
            "with `{name}`, the description has more than {MOST_VALUES} values"
        );
        Ok(Box::leak(Box::new(File { files: self, path: path.canonicalize()?, name, content })))
    }

    fn beside(&'static self, from: &File, relative: &str) -> Result<&'static File> {
        let path = from.path.with_file_name(relative).canonicalize();
        let path = path.with_context(|| format!("cannot find the file {relative:?}"))?;
        if !self.by_path.borrow().contains_key(&path) {
            let file = self.read(&path, crate::status::relative(&path));
            let file = file.map_err(|error| format!("{error:#}"));
            self.by_path.borrow_mut().insert(path.clone(), file);
        }
        self.by_path.borrow()[&path].clone().map_err(|error| anyhow!(error))
    }

    pub(super) fn index_subtypes(&self, root: &Node) {
        let components = root.get("components").map(|components| components.members("schemas"));
        for (_, schema) in components.unwrap_or_else(|| root.members("definitions")) {
            for parent in schema.list("allOf") {
                if let Ok(parent) = parent.resolved() {
                    let mut subtypes = self.subtypes.borrow_mut();
                    subtypes.entry(parent.address()).or_default().push(schema.clone());
                }
            }
        }
    }

    /// Each warning with its places. That includes the main file's broken references, used or not.
    pub fn take_warnings(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut pending = Vec::from_iter(self.root.take());
        while let Some(node) = pending.pop() {
            // What is wrong has been noted.
            let _ = node.target();
            let is_data = |key: &str| key.starts_with("x-") || key.starts_with("example");
            let members = node.entries().into_iter().filter(|(key, _)| !is_data(key));
            pending.extend(members.map(|(_, member)| member).chain(node.elements()));
        }
        self.warnings.take()
    }
}

/// How many values there are, and how many bytes of text.
fn size(value: &Value) -> (usize, u64) {
    let add = |(count, bytes), (more, more_bytes)| (count + more, bytes + more_bytes);
    match value {
        Value::String(text) => (1, text.len() as u64),
        Value::Array(elements) => elements.iter().map(size).fold((1, 0), add),
        Value::Object(members) => members.values().map(size).fold((1, 0), add),
        _ => (1, 0),
    }
}

impl Node {
    pub fn files(&self) -> &'static Files {
        self.file.files
    }

    /// What tells it from all other values, also from equal ones.
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self.value).addr()
    }

    pub fn place(&self) -> String {
        format!("{}#{}", self.file.name, self.pointer)
    }

    pub fn warn(&self, message: &str) {
        let mut warnings = self.files().warnings.borrow_mut();
        warnings.entry(message.to_owned()).or_default().insert(self.place());
    }

    /// What it is called where it is defined, if that is in a table of schemas or a file of its own.
    pub fn name(&self) -> Option<String> {
        let Some((table, key)) = self.pointer.rsplit_once('/') else {
            return Some(self.file.path.file_stem()?.to_string_lossy().into_owned());
        };
        let is_table = matches!(table, "" | "/definitions" | "/$defs" | "/components/schemas");
        is_table.then(|| key.replace("~1", "/").replace("~0", "~"))
    }

    pub fn subtypes(&self) -> Vec<Self> {
        self.files().subtypes.borrow().get(&self.address()).cloned().unwrap_or_default()
    }

    fn child(&self, key: &str, value: &'static Value) -> Self {
        let key = key.replace('~', "~0").replace('/', "~1");
        Self { file: self.file, pointer: [&self.pointer, "/", &key].concat().into(), value }
    }

    /// A member that is not null.
    pub fn get(&self, key: &str) -> Option<Self> {
        self.value.get(key).filter(|value| !value.is_null()).map(|value| self.child(key, value))
    }

    pub fn entries(&self) -> Vec<(&'static str, Self)> {
        let members = self.value.as_object().into_iter().flatten();
        members.map(|(key, value)| (key.as_str(), self.child(key, value))).collect()
    }

    fn elements(&self) -> Vec<Self> {
        let elements = self.value.as_array().into_iter().flatten().enumerate();
        elements.map(|(index, value)| self.child(&index.to_string(), value)).collect()
    }

    /// The entries of the object at `key`, which may be a reference.
    pub fn members(&self, key: &str) -> Vec<(&'static str, Self)> {
        let object = self.get(key).and_then(|object| object.resolved().ok());
        object.map(|object| object.entries()).unwrap_or_default()
    }

    /// The elements of the array at `key`.
    pub fn list(&self, key: &str) -> Vec<Self> {
        self.get(key).map(|array| array.elements()).unwrap_or_default()
    }

    /// A scalar, whether or not it was quoted.
    pub fn as_text(&self) -> String {
        scalar_text(self.value).unwrap_or_default()
    }

    pub fn text(&self, key: &str) -> String {
        self.value.get(key).and_then(scalar_text).unwrap_or_default()
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.text(key) == "true"
    }

    /// What its `$ref` leads to. The error has the place, and is also noted as a warning.
    pub fn target(&self) -> Result<Option<Self>, String> {
        let Some(reference) = self.value.get("$ref").and_then(Value::as_str) else {
            return Ok(None);
        };
        if let Some(known) = self.files().targets.borrow().get(&self.address()) {
            return Ok(Some(known.clone()));
        }
        let target = self.follow(reference).map_err(|error| {
            let message = format!("the reference {reference:?} {error:#}");
            self.warn(&message);
            format!("{}: {message}", self.place())
        })?;
        self.files().targets.borrow_mut().insert(self.address(), target.clone());
        Ok(Some(target))
    }

    pub fn follow(&self, reference: &str) -> Result<Self> {
        let (path, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (path, pointer) = (decode(path).replace('\\', "/"), decode(fragment));
        ensure!(
            !path.contains("://") && !path.starts_with("//"),
            "is remote, and this tool fetches nothing: download that file, and refer to the copy"
        );
        let file = match path.as_str() {
            "" => self.file,
            path => self.files().beside(self.file, path).context("is dangling")?,
        };
        let value =
            file.content.pointer(&pointer).context("is dangling: nothing is at that place")?;
        Ok(Self { file, value, pointer: pointer.into() })
    }

    /// The end of its chain of references, which is itself if it has none.
    pub fn resolved(&self) -> Result<Self, String> {
        let mut node = self.clone();
        let mut seen = HashSet::new();
        while let Some(target) = node.target()? {
            if !seen.insert(target.address()) {
                return Err(format!("{}: its references lead round in a circle", self.place()));
            }
            node = target;
        }
        Ok(node)
    }
}

pub(super) fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
