//! Running the exerciser on a workspace.
//!
//! A step takes two commands: `apply`, and one `plan` that refreshes, plans and imports the object
//! into a copy of its block. States are read from their files, since `show` would be a third.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::read_to_string;
use std::path::{Path, PathBuf};

use provider_sdk::value::Value;

use super::command::Ran;
use super::import::import_block;
use super::state_file::{STATE, instance_address, resource_address};
use super::steps::CHECK_PLAN;
use super::{Output, Result, Workspace};
use crate::cli::{Product, while_doing};
use crate::exercise::config::member;
use crate::exercise::shape::{Description, ResourceType, Shape};
use crate::exercise::subject::{
    Actions, Declared, FailedApply, Imported, Inspection, Instance, Pending, Subject,
};
use crate::exercise::{self, Exercise, Report, hcl};
use crate::failure::{Failure, OrPanic};
use crate::import::{By, Import};
use crate::json::{Action, Observed, Plan, ProviderSchema, Schemas};

/// Holds the `import` block, and the copy of the resource that it imports into.
const IMPORT_FILE: &str = "zz_exercise_import.tf";

/// Exercising.
impl Workspace {
    /// Applies the configuration, tries each argument of each of its resources, and destroys
    /// everything. The report goes to the test's output.
    ///
    /// # Panics
    /// If the provider has a fault, or the exercise cannot go on.
    #[track_caller]
    pub fn exercise(&mut self, exercise: Exercise) -> Report {
        self.try_exercise(exercise).or_panic().asserted()
    }

    /// [`exercise`](Self::exercise), which leaves the report for the caller to judge.
    ///
    /// # Errors
    /// If the configuration does not apply as it is, or a path in `exercise` leads nowhere.
    pub fn try_exercise(&mut self, exercise: Exercise) -> Result<Report> {
        let inputs = self.inputs.clone();
        let report = self.step("exercise", |tf| {
            if !tf.current_cli().is_at_least(1, 0) {
                return Err(Failure::new("it needs Terraform 1.0 or later"));
            }
            let is_detached = exercise.interrupt.is_some();
            exercise::run(&mut Exercised { tf, is_detached, bodies: BTreeMap::new() }, exercise)
        });
        self.inputs = inputs;
        report
    }
}

struct Exercised<'a> {
    tf: &'a mut Workspace,
    /// Whether Ctrl-C is kept from the CLI.
    is_detached: bool,
    /// The block of each exercised resource, without its labels.
    bodies: BTreeMap<String, String>,
}

impl Subject for Exercised<'_> {
    type State = String;

    /// Moves each resource to a file of its own, which is then written anew for each step.
    fn declared(&mut self, notes: &mut Vec<String>) -> Result<Vec<Declared>> {
        let files = self.isolate_files()?;
        let providers = self.providers()?;
        let find_type = |name: &str| {
            providers
                .iter()
                .find_map(|(schema, described)| ResourceType::find(name, schema, described))
        };
        let is_json = |name: &Path| name.extension().is_some_and(|extension| extension == "json");
        if files.keys().any(|name| is_json(name)) {
            notes.push("Any resources in JSON files stay as they are.".into());
        }
        let mut parsed = Vec::new();
        for (name, text) in files.iter().filter(|(name, _)| !is_json(name)) {
            parsed.push((name, text, hcl::parse(text).map_err(Failure::new)?));
        }
        if parsed.iter().any(|(_, _, body)| hcl::calls_module(body)) {
            notes.push("The resources in modules stay as they are.".into());
        }
        let overrides = parsed.iter().filter(|(name, ..)| is_override(name));
        let overridden = overrides.flat_map(|(_, _, body)| hcl::resource_blocks(body));
        let overridden: Vec<String> = overridden.map(|block| block.address).collect();
        notes.extend(
            overridden.iter().map(|each| format!("{each} is overridden, so it stays as it is.")),
        );

        let mut declared: Vec<Declared> = Vec::new();
        for (name, text, body) in &parsed {
            let mut moved = Vec::new();
            for block in hcl::resource_blocks(body) {
                let is_free = !overridden.contains(&block.address)
                    && !self.bodies.contains_key(&block.address);
                let Some(resource_type) = find_type(block.type_name).filter(|_| is_free) else {
                    continue;
                };
                let config = block.config(text, &resource_type.shape);
                self.set(&block.address, &resource_type.shape, &config);
                moved.push(block.span());
                let ignored = block.ignored(text);
                declared.push(Declared { address: block.address, resource_type, config, ignored });
            }
            self.write(name, hcl::without(text, moved));
        }
        if !self.can_import() {
            notes.push("Imports are not checked, since that needs Terraform 1.5 or later.".into());
        }
        Ok(declared)
    }

    fn set(&mut self, address: &str, shape: &Shape, config: &Value) {
        let body = hcl::resource_body(shape, config);
        self.write(Path::new(&format!("{address}.exercised.tf")), resource_block(address, &body));
        self.bodies.insert(address.to_owned(), body);
    }

    fn print(&self, address: &str, shape: &Shape, config: &Value) -> String {
        resource_block(address, hcl::resource_body(shape, config).trim_end())
    }

    fn apply(&mut self) -> std::result::Result<Actions, FailedApply> {
        let stored = self.stored();
        let ran = self.execute(&["apply", "-auto-approve", "-json"]);
        let ran = ran.map_err(|failure| FailedApply { failure, actions: Vec::new() })?;
        let actions = stored.into_iter().chain(self.stored()).filter_map(|instance| {
            let action = planned_action(&ran, &instance.address)?;
            Some((instance.address, action))
        });
        let actions = actions.collect();
        match ran.succeeded() {
            Ok(_) => Ok(actions),
            Err(failure) => Err(FailedApply { failure, actions }),
        }
    }

    fn stored(&self) -> Vec<Instance> {
        instances(&self.tf.raw_state())
    }

    fn inspect(&mut self, import: Option<(&Instance, &Import)>) -> Result<Inspection> {
        let Some((instance, import)) = import.filter(|_| self.can_import()) else {
            return self.plan().map(|(inspection, _)| inspection);
        };
        let (resource, key) =
            instance.address.split_at(instance.address.find('[').unwrap_or(instance.address.len()));
        let copy = format!("{resource}_imported_copy");
        let target = format!("{copy}{key}");
        let import = match import.by {
            By::StoredIdentity => Import::identity(raw_json(&instance.identity)?),
            _ => import.clone(),
        };
        let text =
            import_block(&target, &import, None)? + &resource_block(&copy, &self.bodies[resource]);
        self.write(Path::new(IMPORT_FILE), text);
        let planned = self.plan();
        self.write(Path::new(IMPORT_FILE), String::new());

        let (inspection, ran) = match planned {
            Ok(planned) => planned,
            Err(failure) => {
                return Ok(Inspection { imported: Some(Err(failure)), ..self.plan()?.0 });
            }
        };
        let values_at = |address: &str| {
            let found = inspection.refreshed.iter().find(|each| each.address == address);
            found.map(|found| Observed::new(found.values.clone(), Value::Null))
        };
        let imported =
            values_at(&target).ok_or_else(|| Failure::new("nothing was imported")).map(|values| {
                let like = values_at(&instance.address).unwrap_or_default();
                let type_name = resource.split('.').next().unwrap_or(resource);
                let values =
                    self.tf.compare(|each| each.respell(type_name, "state", &values, &like));
                let fits_config = planned_action(&ran, &target).is_none();
                Imported { values: values.value().clone(), fits_config }
            });
        Ok(Inspection { imported: Some(imported), ..inspection })
    }

    fn destroy(&mut self, address: Option<&str>, refreshes: bool) -> Result<()> {
        let refresh = format!("-refresh={refreshes}");
        let mut args = vec!["destroy", "-auto-approve", "-json", &refresh];
        args.extend(address.into_iter().flat_map(|address| ["-target", address]));
        self.execute(&args)?.succeeded().map(drop)
    }

    fn state(&self) -> String {
        self.tf.raw_state()
    }

    fn set_state(&mut self, state: String) -> Result<()> {
        Ok(fs::write(self.tf.dir().join(STATE), state)?)
    }
}

impl Exercised<'_> {
    /// Cuts every file off from other state and objects. Returns those of the root module.
    fn isolate_files(&mut self) -> Result<BTreeMap<PathBuf, String>> {
        let is_tofu = self.tf.current_cli().product() == Product::OpenTofu;
        let inputs = &mut self.tf.inputs;
        inputs.config.append(&mut inputs.extra);
        let mut root = BTreeMap::new();
        for (path, content) in &mut inputs.config {
            let name = path.to_string_lossy();
            let stem = name.trim_end_matches(".json");
            let is_read = stem.ends_with(".tf") || (is_tofu && stem.ends_with(".tofu"));
            if !is_read || name.starts_with('.') {
                continue;
            }
            let text = str::from_utf8(content).map_err(|_| "it is not UTF-8 text".to_owned());
            let is_in_root = path.components().count() == 1;
            match text.and_then(|text| hcl::isolate(text, name.ends_with(".json"))) {
                Ok(text) => {
                    *content = text.clone().into_bytes();
                    root.extend(is_in_root.then(|| (path.clone(), text)));
                }
                Err(problem) if is_in_root => {
                    return Err(Failure::new(format_args!("cannot read `{name}`: {problem}")));
                }
                // It may belong to no module. If it does, Terraform will say what is wrong.
                Err(_) => {}
            }
        }
        // OpenTofu reads `a.tofu` instead of `a.tf`.
        root.retain(|path, _| {
            let twin = path.with_extension("tofu");
            !is_tofu || twin == *path || !inputs.config.contains_key(&twin)
        });
        Ok(root)
    }

    fn providers(&mut self) -> Result<Vec<(ProviderSchema, Description)>> {
        let ran = self.execute(&["providers", "schema", "-json", "-no-color"])?.succeeded()?;
        let schemas: Schemas = ran.output.json()?;
        let descriptions = self.tf.plugins.descriptions();
        let providers = schemas.provider_schemas.into_iter().filter_map(|(address, schema)| {
            let (_, json) = descriptions
                .iter()
                .find(|(source, _)| address.ends_with(&source.to_lowercase()))?;
            Some((schema, Description::parse(json.as_deref().unwrap_or_default())))
        });
        Ok(providers.collect())
    }

    fn can_import(&self) -> bool {
        self.tf.cli.as_ref().is_some_and(|cli| cli.is_at_least(1, 5))
    }

    /// Changes a file. No module or provider comes or goes, so `init` need not run again.
    fn write(&mut self, name: &Path, text: String) {
        // If this fails, the workspace tries again before the next command, and reports it.
        if fs::write(self.tf.dir().join(name), &text).is_ok() {
            self.tf.written.insert(name.to_owned(), text.clone().into_bytes());
        }
        self.tf.inputs.config.insert(name.to_owned(), text.into_bytes());
    }

    fn plan(&mut self) -> Result<(Inspection, Ran)> {
        let ran = self.execute(&["plan", "-json", "-out", CHECK_PLAN])?.succeeded()?;
        let file = File::open(self.tf.dir().join(CHECK_PLAN))?;
        let mut archive = zip::ZipArchive::new(file).map_err(Failure::new)?;
        let refreshed =
            instances(&read_to_string(archive.by_name("tfstate").map_err(Failure::new)?)?);

        let mut pending = Vec::new();
        let mut plan: Option<Plan> = None;
        for Instance { address, .. } in self.stored() {
            let (before, after) = match planned_action(&ran, &address) {
                None => continue,
                Some(Action::Create) => (Value::Null, Value::Null),
                Some(_) => {
                    if plan.is_none() {
                        plan = Some(
                            self.execute(&["show", "-json", CHECK_PLAN])?
                                .succeeded()?
                                .output
                                .json()?,
                        );
                    }
                    let mut changes = plan.iter().flat_map(|plan| &plan.resource_changes);
                    let Some(found) = changes.find(|change| change.address == address) else {
                        continue;
                    };
                    (found.change.before.value().clone(), found.change.after.value().clone())
                }
            };
            pending.push(Pending { address, before, after });
        }
        Ok((Inspection { refreshed, pending, imported: None }, ran))
    }

    fn execute(&mut self, args: &[&str]) -> Result<Ran> {
        self.tf.prepare()?;
        let mut command = self.tf.command(args)?;
        if self.is_detached {
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            #[cfg(windows)]
            {
                const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
                std::os::windows::process::CommandExt::creation_flags(
                    &mut command,
                    CREATE_NEW_PROCESS_GROUP,
                );
            }
        }
        let before = self.tf.read_state_file();
        let output = command.output().map_err(while_doing("starting the CLI"))?;
        // Only the last command's log is kept, since there may be thousands.
        self.tf.last.log.clear();
        self.tf.after_command(before.as_deref());
        Ok(Ran::new(Output::new(&output)))
    }
}

fn resource_block(address: &str, body: &str) -> String {
    format!("resource \"{}\" {body}", address.replacen('.', "\" \"", 1))
}

fn is_override(name: &Path) -> bool {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    stem == "override" || stem.ends_with("_override")
}

/// `None` if nothing is to be done.
fn planned_action(ran: &Ran, address: &str) -> Option<Action> {
    let action = ran.events.iter().find_map(|event| event.planned_action(address));
    action.filter(|action| *action != Action::NoOp)
}

fn raw_json(value: &Value) -> Result<Box<serde_json::value::RawValue>> {
    let json = value.to_plain_json().map_err(Failure::new)?;
    serde_json::value::RawValue::from_string(json).map_err(Failure::new)
}

/// The objects in the text of a state file.
fn instances(state: &str) -> Vec<Instance> {
    fn list<'a>(object: &'a Value, name: &str) -> &'a [Value] {
        member(object, name).as_slice().unwrap_or_default()
    }
    let secret_path = |steps: &Value| {
        let steps = steps.as_slice().unwrap_or_default().iter();
        let names = steps.filter(|step| member(step, "type").as_str() == Some("get_attr"));
        names.filter_map(|step| member(step, "value").as_str()).collect::<Vec<_>>().join(".")
    };
    let state = Value::from_plain_json(state).unwrap_or_default();
    let mut found = Vec::new();
    for resource in list(&state, "resources") {
        if member(resource, "mode").as_str() != Some("managed") {
            continue;
        }
        found.extend(list(resource, "instances").iter().map(|instance| Instance {
            address: instance_address(&resource_address(resource), instance),
            values: member(instance, "attributes").clone(),
            identity: member(instance, "identity").clone(),
            secrets: list(instance, "sensitive_attributes").iter().map(secret_path).collect(),
        }));
    }
    found
}
