//! Teams and their members.

use std::collections::BTreeMap;

use provider_sdk_rest::prelude::*;

use crate::name::Name;

/// A team of an organization.
#[derive(Resource)]
#[tf(at_least_one_of(permission, units_map), validate(permission_fits))]
pub struct Team {
    /// Its number.
    #[tf(identity, computed)]
    id: u64,
    /// The organization's name.
    #[tf(replace, api(skip, read = "organization.name"))]
    organization: Name,
    /// Its name.
    #[tf(validate(length(1..)))]
    name: String,
    /// What it is for.
    #[tf(optional)]
    description: String,
    /// `admin` gives all access to the team's repositories. With `none`, set `units_map`.
    #[tf(default = "none", validate(one_of(["none", "admin", "owner"])))]
    permission: String,
    /// The access to each part of those repositories, such as `"repo.code" = "write"`.
    #[tf(optional, computed, depends_on(permission), api(whole))]
    #[tf(validate(length(1..)), each(one_of(["none", "read", "write", "admin"])))]
    units_map: BTreeMap<String, String>,
    /// Whether it has all the organization's repositories.
    #[tf(optional)]
    includes_all_repositories: bool,
    /// Whether its members may create repositories.
    #[tf(optional)]
    can_create_org_repo: bool,
}

/// Gitea would take these without a word, and store something else.
fn permission_fits(config: &Config<Team>) -> Result<()> {
    let Maybe::Known(permission) = config.get(Team::PERMISSION)? else { return Ok(()) };
    match (&*permission, config.get(Team::NAME)?, config.get(Team::UNITS_MAP)?) {
        ("owner", Maybe::Known(name), _) if name != "Owners" => {
            Err(Error::new("can be `owner` only for the team `Owners`").at(Team::PERMISSION))
        }
        ("admin", _, Maybe::Known(units)) if units.values().any(|access| access != "admin") => {
            Err(Error::new("must be left out with `permission = \"admin\"`").at(Team::UNITS_MAP))
        }
        _ => Ok(()),
    }
}

impl Rest for Team {
    type Client = Client;
    const ROUTES: Routes<Self> =
        routes!(create = POST "orgs/{organization}/teams", item = "teams/{id}", whole_update);
}

/// A user's place in a team.
#[derive(Resource)]
pub struct TeamMembership {
    /// The team's number.
    #[tf(identity)]
    team_id: u64,
    /// The user's name.
    #[tf(identity)]
    username: Name,
}

impl Rest for TeamMembership {
    type Client = Client;
    const ROUTES: Routes<Self> = routes! {
        create = PUT "teams/{team_id}/members/{username}",
        item = "teams/{team_id}/members/{username}",
        no_body,
    };
}
