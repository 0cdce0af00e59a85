//! Makes plans, and holds authors' answers to Terraform's rules. Nothing here does I/O or knows
//! an author's types: it works on values and schema tables.

mod adopt;
mod advice;
mod answer;
mod compare;
mod computed;
mod counterparts;
mod defaults;
mod draft;
mod finish;
mod guard;
mod hooked;
mod ignored;
mod input;
mod kept;
mod pairing;
mod placeholder;
mod propose;
mod reconcile;
mod replace;
mod result;
mod spelling;
mod storable;
#[cfg(test)]
mod tests;
mod unlearnt;

pub(crate) use adopt::{UNLEARNT_BY_IMPORT, Withheld, adopt, with_prior_defaults};
pub(crate) use answer::{answer_to_state, conform};
pub(crate) use compare::{Scope, equivalent, equivalent_field, is_zero};
pub(crate) use defaults::{defaulted, with_client_defaults, with_defaults, with_zero_values};
pub(crate) use draft::Draft;
pub(crate) use ignored::clear_computed;
pub(crate) use input::plan_to_input;
pub(crate) use kept::{Keep, restore_kept};
pub(crate) use pairing::duplicates;
pub(crate) use placeholder::keep_placeholders_unknown;
pub(crate) use propose::{DraftObject, Proposal};
pub(crate) use reconcile::reconcile;
pub(crate) use result::check_result;
pub(crate) use storable::make_storable;
pub(crate) use unlearnt::needs_call;
