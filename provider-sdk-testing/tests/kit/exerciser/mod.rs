//! The exerciser, on a sound provider and on one with a planted mistake.

mod mesh;
mod regions;

use provider_sdk_testing::exercise::{Check, Coverage, Ending, Move, Report};
use provider_sdk_testing::simulator::reference;
use provider_sdk_testing::{Cli, Exercise, Simulator, Workspace};
use serde_json::json;

use self::mesh::{Api, Mistake};
use crate::{assert_contains, panic_message};

const SERVICE: &str = "mesh_service.web";

/// Each mistake, with the check that must fail, the attribute, and the fewest steps that show it.
const PLANTED: &[(Mistake, Check, &str, usize)] = &[
    (Mistake::UpdateForgetsAField, Check::Refresh, "replicas", 2),
    (Mistake::UpdateOmitsNull, Check::Refresh, "description", 2),
    (Mistake::UpdateOmitsZero, Check::Refresh, "priority", 2),
    (Mistake::UpdateOmitsFalse, Check::Refresh, "public", 2),
    (Mistake::UpdateOmitsAnEmptySet, Check::Refresh, "zones", 2),
    (Mistake::UpdateOnlyAddsKeys, Check::Refresh, "labels", 2),
    (Mistake::UpdateOnlyAddsElements, Check::Refresh, "zones", 2),
    (Mistake::UpdateKeepsARemovedObject, Check::Refresh, "health", 2),
    (Mistake::UpdateKeepsTheOldVariant, Check::Refresh, "source.image", 2),
    (Mistake::UpdateIgnoresOrder, Check::Refresh, "command", 2),
    (Mistake::UpdateResetsAnotherField, Check::Refresh, "description", 2),
    (Mistake::UpdateReturnsAStaleRevision, Check::Refresh, "revision", 2),
    (Mistake::UpdatePanicsOnAnEmptyList, Check::Apply, "command", 2),
    (Mistake::UpdateFailsHalfway, Check::Apply, "rule", 2),
    (Mistake::CreateForgetsAField, Check::Refresh, "priority", 1),
    (Mistake::NestedFieldIsNotSent, Check::Refresh, "rule.comment", 1),
    (Mistake::ChoiceIsMisspelt, Check::Refresh, "tier", 1),
    (Mistake::NumberOverflows, Check::Refresh, "replicas", 1),
    (Mistake::TextIsCutShort, Check::Refresh, "description", 1),
    (Mistake::SecretIsNotUpdated, Check::Refresh, "password", 2),
    (Mistake::ApiCannotChangeAField, Check::Apply, "tier", 2),
    (Mistake::ApiSortsAList, Check::Apply, "command", 1),
    (Mistake::ApiLowersCase, Check::Apply, "labels", 1),
    (Mistake::ReadTakesAFieldFromState, Check::Import, "priority", 1),
    (Mistake::ReadFailsOnAnEmptyText, Check::Refresh, "description", 1),
    (Mistake::ReadFailsWhenGone, Check::Deletion, "", 1),
    (Mistake::ReadKeepsWhatIsGone, Check::Deletion, "", 1),
    (Mistake::DeleteDoesNothing, Check::Deletion, "", 1),
];

fn simulator(mistake: Mistake) -> (Simulator, Api) {
    let (server, api) = mesh::server(mistake);
    let mut sim = Simulator::new(server);
    sim.set("mesh_network.main", json!({"name": "main"}));
    let service = json!({
        "name": "web", "network": reference("mesh_network.main.name"), "replicas": 2,
        "command": ["serve"], "source": {"image": "web"}, "password": "hunter2",
    });
    sim.set(SERVICE, service);
    (sim, api)
}

const CONFIG: &str = r#"
variable "replicas" { default = 2 }

resource "mesh_service" "web" {
  name     = "web"
  network  = "main"
  replicas = var.replicas
  command  = ["serve"]
  source   = { image = "web" }
  password = "hunter2"
}"#;

/// Skips all arguments of the service but these.
fn only(arguments: &[&str]) -> Exercise {
    let all = "name network replicas description priority owner_id public tier labels zones \
               command source health rule password token";
    let others = all.split_whitespace().filter(|name| !arguments.contains(name));
    others.fold(Exercise::new(), |exercise, name| exercise.skip(&format!("{SERVICE}.{name}")))
}

fn coverage<'a>(report: &'a Report, argument: &str) -> &'a Coverage {
    let mut all = report.arguments.iter();
    all.find(|each| each.resource == SERVICE && each.argument == argument).unwrap()
}

#[track_caller]
fn assert_nothing_is_left(api: &Api) {
    let data = api.data();
    assert!(data.services.is_empty() && data.networks.is_empty());
}

#[test]
fn a_sound_provider_passes_with_every_move() {
    let (mut sim, api) = simulator(Mistake::None);
    let report = sim.exercise(Exercise::new());
    assert_eq!(report.ending, Ending::Finished);
    assert_eq!(report.not_exercised(), ["mesh_service.web.network", "mesh_service.web.owner_id"]);
    assert!(report.combinations > 20, "{report}");

    use Move::*;
    let expected: [(_, &[Move]); 7] = [
        ("description", &[Set, Change, ChangeBack, Clear, Empty, Bound]),
        ("replicas", &[Change, ChangeBack, Bound]),
        ("command", &[Change, ChangeBack, Empty, Add, Remove, Reorder]),
        ("labels", &[Set, Change, Clear, Empty, Add, Remove]),
        ("source.script", &[Set, Change, ChangeBack, Empty, Switch]),
        ("rule.from", &[Set, Change, ChangeBack, Clear]),
        ("health.every", &[Set, Change, ChangeBack, Clear]),
    ];
    for (argument, moves) in expected {
        assert_eq!(coverage(&report, argument).passed, moves, "{argument}\n{report}");
    }
    assert_contains(&coverage(&report, "rule.port").refused[0].message, &["65535 is reserved"]);
    assert_contains(&report, &["`reads` changes by itself"]);

    let urls = api.data().urls.clone();
    assert!(urls.len() > 1 && urls.iter().all(|url| url.is_empty() || url.contains(".invalid/")));
    assert_nothing_is_left(&api);
}

/// To be quick, it leaves out the arguments that play no part, unless `EXERCISE_ALL` is set.
#[test]
fn each_planted_mistake_is_found_and_cut_down() {
    let tries_all = std::env::var_os("EXERCISE_ALL").is_some();
    let mut missed = String::new();
    for &(mistake, check, attribute, steps) in PLANTED {
        let (mut sim, api) = simulator(mistake);
        sim.apply();
        let outermost = attribute.split('.').next().unwrap();
        let (exercise, combinations) = match mistake {
            _ if tries_all => (Exercise::new(), Exercise::DEFAULT_COMBINATIONS),
            Mistake::UpdateResetsAnotherField => (only(&["description", "replicas"]), 10),
            Mistake::UpdateReturnsAStaleRevision => (only(&["replicas"]), 0),
            _ => (only(&[outermost]), 0),
        };
        let report = sim.try_exercise(exercise.combinations(combinations)).unwrap();
        let found: Vec<_> = (report.faults.iter())
            .map(|fault| {
                // If what is lost is an empty value, only the plan shows it.
                let check = if fault.check == Check::Plan { Check::Refresh } else { fault.check };
                (check, &*fault.attribute, fault.configurations.len(), fault.is_minimal)
            })
            .collect();
        let is_quiet = !report.to_string().contains("hunter2");
        if found != [(check, attribute, steps, true)] || !is_quiet {
            let faults: Vec<_> = report.faults.iter().map(ToString::to_string).collect();
            missed +=
                &format!("{mistake:?}: {found:?} {:?}\n{}\n\n", report.error, faults.join("\n"));
        }
        if mistake != Mistake::DeleteDoesNothing {
            assert_nothing_is_left(&api);
        }
    }
    assert!(missed.is_empty(), "{missed}");
}

#[test]
fn a_fault_fails_the_test_with_what_to_paste_and_the_fix() {
    let (mut sim, _) = simulator(Mistake::UpdateOmitsNull);
    let message = panic_message(|| sim.exercise(only(&["description"])));
    let parts = [
        "Fault in mesh_service.web.description",
        "expected:   null",
        r#"came back:  "exercise1""#,
        "`update` does not clear it",
        r#"sim.set("mesh_service.web", json!({"command":["serve"],"description":"exercise1","#,
    ];
    assert_contains(message, &parts);
}

#[test]
fn every_budget_is_kept_and_leaves_nothing() {
    for budget in [1, 2, 3, 9, 10, 11] {
        let (mut sim, api) = simulator(Mistake::UpdateIgnoresOrder);
        let report = sim.try_exercise(Exercise::new().budget(budget)).unwrap();
        assert!(report.steps <= budget && report.ending == Ending::OutOfBudget, "{report}");
        assert_eq!(coverage(&report, "zones").not_exercised.as_deref(), Some("the budget ran out"));
        assert_nothing_is_left(&api);
    }
}

#[test]
fn supplied_values_replace_generated_ones() {
    let (mut sim, api) = simulator(Mistake::None);
    let urls = ["http://127.0.0.1/a", "http://127.0.0.1/b"];
    let report = sim.exercise(only(&["health"]).values("mesh_service.health.url", urls));
    assert!(api.data().urls.iter().eq(urls));
    assert_eq!(coverage(&report, "tier").not_exercised.as_deref(), Some("it is skipped"));

    let report = sim.exercise(only(&["owner_id"]).values("mesh_service.web.owner_id", [7, 8]));
    assert!(coverage(&report, "owner_id").passed.contains(&Move::ChangeBack));
}

#[test]
fn a_wrong_path_or_configuration_is_an_error() {
    let (mut sim, api) = simulator(Mistake::None);
    let failure = sim.try_exercise(Exercise::new().skip("mesh_service.colour")).unwrap_err();
    assert_contains(failure, &["`mesh_service.colour` names no resource or attribute", SERVICE]);
    assert_eq!(api.data().writes, 0);

    let service = json!({
        "name": "web", "network": reference("mesh_network.main.name"), "replicas": 2,
        "command": [], "source": {"image": "web"}, "password": "p", "rule": [{"port": 65535}],
    });
    let failure = sim.set(SERVICE, service).try_exercise(Exercise::new()).unwrap_err();
    assert_contains(failure, &["the starting configuration must apply", "65535 is reserved"]);
    assert_nothing_is_left(&api);
}

#[test]
fn real_terraform_finds_a_fault_of_each_check() {
    let cases = [
        (Mistake::UpdateForgetsAField, Check::Refresh, "replicas"),
        (Mistake::ApiCannotChangeAField, Check::Apply, "tier"),
        (Mistake::ReadTakesAFieldFromState, Check::Import, "priority"),
        (Mistake::ReadKeepsWhatIsGone, Check::Deletion, ""),
    ];
    for ((mistake, check, attribute), cli) in cases.into_iter().zip(Cli::both().into_iter().cycle())
    {
        let (server, api) = mesh::server(mistake);
        let mut exercise = only(&[attribute]).budget(if check == Check::Import { 3 } else { 5 });
        if check != Check::Deletion {
            exercise = exercise.skip_deletion(SERVICE);
        }
        let report = Workspace::on(cli, server).config(CONFIG).try_exercise(exercise).unwrap();
        let found: Vec<_> =
            report.faults.iter().map(|f| (f.check, &*f.attribute, f.is_minimal)).collect();
        assert_eq!(found, [(check, attribute, true)], "{report}");
        assert!(!report.to_string().contains("hunter2"), "{report}");
        assert_nothing_is_left(&api);
    }
}

#[test]
fn the_printed_configurations_show_the_fault_in_a_test() {
    let mut tf = Workspace::new(mesh::server(Mistake::UpdateOmitsFalse).0);
    tf.file("variables.tf", "variable \"replicas\" { default = 2 }");
    tf.config(CONFIG.replace("variable", "#").replace("name ", "count = 1\n  name "));
    let report = tf.try_exercise(only(&["public"]).skip_deletion(SERVICE).budget(6)).unwrap();
    let [first, second] = &report.faults[0].configurations[..] else { panic!("{report}") };

    tf.config(first).apply();
    let failure = tf.config(second).try_apply().unwrap_err();
    assert_contains(failure, &["the plan is not empty", "public: true -> false"]);
}
