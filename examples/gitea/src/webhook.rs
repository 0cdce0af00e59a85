//! Webhooks.

use provider_sdk_rest::prelude::*;

use crate::name::Name;

/// A webhook of a repository.
#[derive(Resource)]
pub struct Webhook {
    /// The repository's owner.
    #[tf(identity, api(skip))]
    owner: Name,
    /// The repository's name.
    #[tf(identity, api(skip))]
    repository: Name,
    /// Its number.
    #[tf(identity, computed)]
    id: u64,
    /// The format of its payloads.
    #[tf(default = "gitea", replace)]
    r#type: String,
    /// Where to send them.
    #[tf(api = "config.url")]
    url: String,
    /// How to encode them.
    #[tf(default = "json", validate(one_of(["json", "form"])), api = "config.content_type")]
    content_type: String,
    /// The key that signs them. Gitea can neither show nor change it.
    #[tf(optional, sensitive, unreturned, replace, api = "config.secret")]
    secret: String,
    /// The `Authorization` header to send.
    #[tf(optional, sensitive)]
    authorization_header: String,
    /// What sets it off.
    #[tf(default = Set::from([Event::Push]), validate(length(1..)))]
    events: Set<Event>,
    /// A pattern for the branches that do.
    #[tf(optional)]
    branch_filter: String,
    /// Whether it is on.
    #[tf(default = true)]
    active: bool,
}

#[derive(Object, PartialEq)]
enum Event {
    Create,
    Delete,
    Fork,
    Push,
    // In a request, the plain names stand for whole families of events.
    #[tf(api(write = "issues_only"))]
    Issues,
    IssueAssign,
    IssueComment,
    IssueLabel,
    IssueMilestone,
    #[tf(api(write = "pull_request_only"))]
    PullRequest,
    PullRequestAssign,
    PullRequestComment,
    PullRequestLabel,
    PullRequestMilestone,
    PullRequestReview,
    PullRequestReviewRequest,
    PullRequestSync,
    Package,
    Release,
    Repository,
    Status,
    Wiki,
    WorkflowJob,
    WorkflowRun,
}

impl Rest for Webhook {
    type Client = Client;
    const ROUTES: Routes<Self> = routes! {
        create = POST "repos/{owner}/{repository}/hooks",
        item = "repos/{owner}/{repository}/hooks/{id}",
        whole_update,
    };
}
