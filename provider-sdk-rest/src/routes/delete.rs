//! Deletes an object.

use provider_sdk::api::Document;
use provider_sdk::{Delete, Partial, Result};

use super::write::{adjusted_body, change, take_turn, write_request};
use super::{Rest, Step};
use crate::ApiError;
use crate::client::Pace;

/// Sends the delete, and waits as the routes say. An object that is already gone is no error.
///
/// # Errors
/// If a request or a wait fails; the object then stays in state.
pub async fn delete<R: Rest>(client: &R::Client, req: &Delete<R>) -> Result<()> {
    const {
        assert!(
            R::ROUTES.delete.is_some() || R::ROUTES.no_delete,
            "these routes cannot delete an object: add `item`, `delete` or `no_delete`, or write `delete`"
        );
    }
    let Some(route) = R::ROUTES.delete else { return Ok(()) };
    let prior = Partial::<R>::new(req.prior.to_value()?);
    let _turn = take_turn(&prior, &req.context).await?;

    let body = adjusted_body(Step::Delete, &prior, Document::Null)?;
    let request = write_request(client, Step::Delete, route, &prior, &body);
    let outcome = change(client, Step::Delete, request, &prior, &req.context).await;
    if ApiError::unless_gone(outcome)?.is_some() && R::ROUTES.wait_until_gone {
        const WHAT: &str = "the object to be gone";
        let mut pace = Pace::new();
        while pace.attempt(WHAT, R::fetch(client, &prior)).await?.is_some() {
            pace.pause(WHAT, None).await?;
        }
    }
    Ok(())
}
