//! What the checks of a workspace and of the simulator make of a plan or a state.

use crate::failure::Failure;
use crate::json::{Action, Mode, Plan, State};

/// `plan` was made after the object at `address` had been deleted behind Terraform's back.
pub(crate) fn expect_recreation(plan: &Plan, address: &str) -> Result<(), Failure> {
    match plan.resource_changes.iter().find(|change| change.address == address) {
        Some(change) if change.action() == Action::Create => Ok(()),
        Some(change) => Err(Failure::new(format_args!(
            "{address} was deleted, but the plan does not create it again: either `delete` leaves \
             the object, or `read` does not notice that it is gone\n{change}"
        ))),
        None => Err(Failure::new(format_args!("the plan has no resource `{address}`"))),
    }
}

pub(crate) fn while_reading_deleted(failure: Failure, address: &str) -> Failure {
    failure.during(format_args!("`read` must report that {address} is gone, not fail"))
}

/// `found` is the state from before a destroy, refreshed after it.
pub(crate) fn expect_destroyed(found: &State) -> Result<(), Failure> {
    let left = found.resources.iter();
    let left = left.filter(|r| r.mode == Mode::Managed && r.type_name != "terraform_data");
    match left.map(|resource| &*resource.address).collect::<Vec<_>>().join(", ") {
        left if left.is_empty() => Ok(()),
        left => Err(Failure::new(format_args!("`read` still finds {left} after `delete`"))),
    }
}

pub(crate) fn while_reading_destroyed(failure: Failure) -> Failure {
    failure.during("reading the destroyed objects")
}
