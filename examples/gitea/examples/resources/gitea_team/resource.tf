resource "gitea_team" "developers" {
  organization              = gitea_organization.acme.name
  name                      = "developers"
  includes_all_repositories = true
  units_map                 = { "repo.code" = "write", "repo.pulls" = "write" }
}
