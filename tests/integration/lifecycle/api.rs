//! An API in memory, and the provider in front of it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use provider_sdk::Model;
use provider_sdk::prelude::*;
use provider_sdk::value::Value;
use provider_sdk_testing::{Diagnostic, Failure};

#[derive(Provider)]
#[tf(name = "fake")]
struct Fake {
    endpoint: Option<String>,
}

impl Configure for Fake {
    type Client = Api;

    async fn configure(_: Setup<Self>) -> Result<Api> {
        Ok(Api::default())
    }
}

/// Like a real API, it keeps only what the struct holds, so spellings and the choice of null or
/// empty are lost, and it returns sets in another order.
#[derive(Clone, Default)]
pub struct Api(Arc<Mutex<Data>>);

#[derive(Default)]
struct Data {
    objects: BTreeMap<String, Value>,
    settings: BTreeMap<String, String>,
    notes: Vec<String>,
    serial: u32,
}

impl Api {
    pub fn server(&self) -> Server<Self> {
        Server::new::<Fake>().with_client(self.clone())
    }

    fn data(&self) -> MutexGuard<'_, Data> {
        self.0.lock().unwrap()
    }

    pub fn put<R: Model>(&self, name: &str, object: &R) -> Result<R> {
        let mut value = object.to_value()?;
        reverse_sets(&mut value);
        self.data().objects.insert(name.to_owned(), value.clone());
        R::from_value(&value)
    }

    pub fn get<R: Model>(&self, name: &str) -> Result<Option<R>> {
        self.data().objects.get(name).map(R::from_value).transpose()
    }

    /// Changes an object behind Terraform's back.
    pub fn edit<R: Model>(&self, name: &str, edit: impl FnOnce(&mut R)) {
        let mut object = self.get(name).unwrap().unwrap();
        edit(&mut object);
        self.put(name, &object).unwrap();
    }

    pub fn remove(&self, name: &str) {
        self.data().objects.remove(name);
    }

    pub fn names(&self) -> Vec<String> {
        self.data().objects.keys().cloned().collect()
    }

    /// A text that was never given before.
    pub fn fresh(&self) -> String {
        let mut data = self.data();
        data.serial += 1;
        format!("n{}", data.serial)
    }

    pub fn set(&self, key: &str, value: &str) {
        self.data().settings.insert(key.to_owned(), value.to_owned());
    }

    /// Empty if it was never set.
    pub fn setting(&self, key: &str) -> String {
        self.data().settings.get(key).cloned().unwrap_or_default()
    }

    /// Records what the provider saw, for the test to check.
    pub fn note(&self, text: impl Into<String>) {
        self.data().notes.push(text.into());
    }

    pub fn count_notes(&self, prefix: &str) -> usize {
        self.data().notes.iter().filter(|note| note.starts_with(prefix)).count()
    }

    /// The distinct notes since the last call, sorted.
    pub fn take_notes(&self) -> Vec<String> {
        let mut notes = std::mem::take(&mut self.data().notes);
        notes.sort();
        notes.dedup();
        notes
    }
}

fn reverse_sets(value: &mut Value) {
    match value {
        Value::Set(items) => {
            items.reverse();
            items.iter_mut().for_each(reverse_sets);
        }
        Value::List(items) => items.iter_mut().for_each(reverse_sets),
        Value::Map(map) | Value::Object(map) => map.iter_mut().for_each(|e| reverse_sets(e.1)),
        _ => {}
    }
}

/// Implements `Lifecycle` for a resource whose identity is `name`. The closure builds the object
/// from a create or an update request, and a block of further methods may follow it.
macro_rules! stored {
    ($resource:ty) => {
        stored!($resource, |_api, req| req.input);
    };
    ($resource:ty, |$api:ident, $req:ident| $build:expr $(, { $($method:tt)+ })?) => {
        impl Lifecycle for $resource {
            type Client = Api;

            async fn create(api: &Api, $req: Create<Self>) -> Result<Self> {
                let $api = api;
                let object: Self = $build;
                api.note(format!("create {}", object.name));
                api.put(&object.name, &object)
            }

            async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
                api.get(&req.identity.name)
            }

            async fn update(api: &Api, $req: Update<Self>) -> Result<Self> {
                let $api = api;
                let object: Self = $build;
                api.note(format!("update {}", object.name));
                api.put(&object.name, &object)
            }

            async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
                api.note(format!("delete {}", req.prior.name));
                api.remove(&req.prior.name);
                Ok(())
            }

            $($($method)+)?
        }
    };
}
pub(super) use stored;

/// A resource block whose `name` is its label. Semicolons in `body` separate lines.
pub fn block(type_name: &str, name: &str, body: &str) -> String {
    let body = body.replace(';', "\n");
    format!("resource fake_{type_name} {name} {{\nname = \"{name}\"\n{body}\n}}\n")
}

/// A resource whose `terraform_data.later.output` is `value`, unknown while the value changes.
pub fn later(value: &str) -> String {
    format!("resource terraform_data later {{\ninput = {value}\n}}\n")
}

/// The one error about the resource instance at `address`.
#[track_caller]
pub fn error_of<'a>(failure: &'a Failure, address: &str) -> &'a Diagnostic {
    let mut errors = failure.errors().iter().filter(|e| e.address.as_deref() == Some(address));
    match (errors.next(), errors.next()) {
        (Some(error), None) => error,
        _ => panic!("expected one error about {address}, but {failure}"),
    }
}

#[track_caller]
pub fn assert_says(diagnostic: &Diagnostic, text: &str) {
    assert!(diagnostic.contains(text), "expected {text:?} in {diagnostic}");
}

/// The instance of the resource with this label in a state file.
pub fn instance<'a>(state: &'a mut serde_json::Value, label: &str) -> &'a mut serde_json::Value {
    let mut resources = state["resources"].as_array_mut().unwrap().iter_mut();
    &mut resources.find(|resource| resource["name"] == label).unwrap()["instances"][0]
}
