//! Organizations and users.

use provider_sdk_rest::prelude::*;

use crate::name::Name;

#[derive(Object)]
#[tf(fields(optional))]
struct Profile {
    /// The name that is shown.
    full_name: String,
    /// A few words for the profile page.
    description: String,
    /// The address of a site.
    website: String,
    /// A place on earth.
    location: String,
    /// Who can see the account: anyone, those who are signed in, or only members.
    #[tf(default = "public", validate(one_of(["public", "limited", "private"])))]
    visibility: String,
}

/// An organization, which owns repositories and has teams. Its email address is left out, since
/// Gitea's API cannot clear it.
#[derive(Resource)]
pub struct Organization {
    /// Its name.
    #[tf(identity, api = "username")]
    name: Name,
    #[tf(flatten)]
    profile: Profile,
}

impl Rest for Organization {
    type Client = Client;
    const ROUTES: Routes<Self> = routes!(create = POST "orgs", item = "orgs/{name}", whole_update);
}

/// A user. The token must be an administrator's.
#[derive(Resource)]
#[tf(fields(optional))]
pub struct User {
    /// The name to sign in with.
    #[tf(identity)]
    username: Name,
    /// The primary email address.
    #[tf(except(optional))]
    email: Name,
    /// The password, which is never stored.
    #[tf(except(optional), api(changes_with = "password_version"))]
    password: WriteOnly<Option<String>>,
    /// Raise this to set the password again.
    #[tf(unreturned, api(skip))]
    password_version: u32,
    /// Whether the user must choose a new password at the first sign-in.
    #[tf(create_only, unreturned, api(always))]
    must_change_password: bool,
    /// Whether the user administers the server.
    #[tf(api(read = "is_admin"))]
    admin: bool,
    /// The ID of the authentication source, if the password is not kept in Gitea.
    #[tf(api(always))]
    source_id: u64,
    /// The name at that source; by default, `username`.
    #[tf(default_with = |user: &Config<Self>| user.get(Self::USERNAME), api(always))]
    login_name: Name,
    #[tf(flatten)]
    profile: Profile,
}

impl Rest for User {
    type Client = Client;
    const ROUTES: Routes<Self> = routes! {
        create = POST "admin/users",
        item = "admin/users/{username}",
        read = "users/{username}",
        update_after_create,
    };

    /// A user who signed up has no `login_name`, yet every update needs one.
    fn adjust_answer(_: &Partial<Self>, answer: &mut Document) -> Result<()> {
        if answer.get("login_name").and_then(Document::as_str) == Some("") {
            answer.set("login_name", answer.get("username").cloned().unwrap_or_default());
        }
        Ok(())
    }
}
