//! Repositories.

use provider_sdk::api::has_field;
use provider_sdk_rest::prelude::*;

use crate::name::Name;

/// A Git repository.
#[derive(Resource)]
#[tf(mutable_identity, fields(optional))]
pub struct Repository {
    /// The organization or user that owns it.
    #[tf(identity, replace, api(skip))]
    owner: Name,
    /// Its name, which can change in place.
    #[tf(identity)]
    name: String,
    /// What it is for.
    description: String,
    /// The address of the project's site.
    website: String,
    /// Whether only those with access can see it.
    #[tf(default = false)]
    private: bool,
    /// Whether new repositories can start as copies of it.
    #[tf(default = false)]
    template: bool,
    /// Whether it is read-only. While it is, Gitea refuses to change or delete its branch protections.
    #[tf(default = false)]
    archived: bool,
    /// Whether it starts with a first commit.
    #[tf(create_only, unreturned)]
    auto_init: bool,
    /// The branch that a clone checks out.
    #[tf(optional, computed, stable)]
    default_branch: String,
    /// Whether it has an issue tracker.
    #[tf(default = true)]
    has_issues: bool,
    /// Whether it has a wiki.
    #[tf(default = true)]
    has_wiki: bool,
    /// Whether it has project boards.
    #[tf(default = true)]
    has_projects: bool,
    /// Whether it has releases.
    #[tf(default = true)]
    has_releases: bool,
    /// Whether it has packages.
    #[tf(default = true)]
    has_packages: bool,
    /// Whether it runs workflows.
    #[tf(default = true)]
    has_actions: bool,
    // Gitea ignores these unless `has_pull_requests` comes with them.
    #[tf(flatten, api(whole))]
    pull_requests: PullRequests,
    /// Its number, which a rename keeps.
    #[tf(computed, stable)]
    id: u64,
    /// The address to clone it from over HTTP.
    #[tf(computed, depends_on(name))]
    clone_url: String,
}

#[derive(Object)]
struct PullRequests {
    /// Whether it takes pull requests. Without them, the settings for merges have no effect.
    #[tf(default = true)]
    has_pull_requests: bool,
    /// Whether a merge may make a merge commit.
    #[tf(default = true)]
    allow_merge_commits: bool,
    /// Whether a merge may rebase.
    #[tf(default = true)]
    allow_rebase: bool,
    /// Whether a merge may rebase and then make a merge commit.
    #[tf(default = true)]
    allow_rebase_explicit: bool,
    /// Whether a merge may squash.
    #[tf(default = true)]
    allow_squash_merge: bool,
    /// Whether a merge may just fast-forward.
    #[tf(default = true)]
    allow_fast_forward_only_merge: bool,
    /// Whether a pull request's branch may be updated by a rebase.
    #[tf(default = true)]
    allow_rebase_update: bool,
    /// Whether a pull request may be marked as merged by hand.
    #[tf(default = false)]
    allow_manual_merge: bool,
    /// Whether Gitea notices such merges itself.
    #[tf(default = false)]
    autodetect_manual_merge: bool,
    /// Whether a conflict in white space alone is none.
    #[tf(default = false)]
    ignore_whitespace_conflicts: bool,
    /// Whether a merge offers to delete the branch.
    #[tf(default = false)]
    default_delete_branch_after_merge: bool,
    /// Whether maintainers may at first edit a pull request's branch.
    #[tf(default = false)]
    default_allow_maintainer_edit: bool,
    /// The kind of merge that is offered first.
    #[tf(default = "merge")]
    #[tf(validate(one_of(["merge", "rebase", "rebase-merge", "squash", "fast-forward-only"])))]
    default_merge_style: String,
}

impl Rest for Repository {
    type Client = Client;
    const ROUTES: Routes<Self> = routes! {
        create = POST "orgs/{owner}/repos",
        item = "repos/{owner}/{name}",
        list = "users/{owner}/repos",
        update_after_create,
        refresh_in_bulk,
    };

    async fn create(client: &Client, req: Create<Self>) -> Result<Self> {
        if client.get("orgs/{owner}").fill(&req.planned).send_unless_gone().await?.is_some() {
            return steps::create(client, &req).await;
        }
        let caller = client.get("user").send().await?.into_document()?;
        let login = caller.get("login").and_then(Document::as_str).unwrap_or_default();
        let is_own = req.input.owner.0.eq_ignore_ascii_case(login);
        let path = if is_own { "user/repos" } else { "admin/users/{owner}/repos" };
        steps::create_at(client, &req, path).await
    }

    /// Gitea forgets the settings for merges while pull requests are off, so state keeps them.
    fn adjust_answer(_: &Partial<Self>, answer: &mut Document) -> Result<()> {
        if answer.get("has_pull_requests") == Some(&Document::Bool(false))
            && let Document::Object(members) = answer
        {
            members.retain(|key, _| key == "has_pull_requests" || !has_field::<PullRequests>(key));
        }
        Ok(())
    }
}

#[derive(Object)]
pub struct Owner {
    /// The organization or user whose repositories to list.
    owner: Name,
}

impl RestSearch for Repository {
    type Filter = Owner;
}
