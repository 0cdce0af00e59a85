//! Rules for branches.

use provider_sdk_rest::prelude::*;

use crate::name::Name;

/// A rule that protects branches. Gitea takes only users and teams that have access to the
/// repository.
#[derive(Resource)]
#[tf(fields(optional))]
pub struct BranchProtection {
    /// The repository's owner.
    #[tf(identity, api(skip))]
    owner: Name,
    /// The repository's name.
    #[tf(identity, api(skip))]
    repository: Name,
    /// A branch, or a pattern such as `release/*`.
    #[tf(identity)]
    rule_name: String,
    /// Whether pushes are allowed at all.
    enable_push: bool,
    /// Whether only the listed users and teams may push.
    #[tf(requires(enable_push))]
    enable_push_whitelist: bool,
    /// The users who may push.
    push_whitelist_usernames: Set<Name>,
    /// The teams that may push.
    push_whitelist_teams: Set<Name>,
    /// Whether a merge needs checks to pass.
    enable_status_check: bool,
    /// Patterns for the names of those checks.
    status_check_contexts: Set<String>,
    /// How many approvals a merge needs.
    required_approvals: u32,
    /// Whether a new commit dismisses approvals.
    dismiss_stale_approvals: bool,
    /// Whether a request for changes blocks a merge.
    block_on_rejected_reviews: bool,
    /// Whether each commit must be signed.
    require_signed_commits: bool,
}

impl Rest for BranchProtection {
    type Client = Client;
    const ROUTES: Routes<Self> = routes! {
        create = POST "repos/{owner}/{repository}/branch_protections",
        item = "repos/{owner}/{repository}/branch_protections/{rule_name}",
        whole_update,
    };
}
