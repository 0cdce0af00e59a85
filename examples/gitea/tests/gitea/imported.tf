resource "gitea_organization" "a" {
  name     = "acme"
  location = "Oslo"
}

resource "gitea_user" "a" {
  username = "ada"
  email    = "Ada@example.com"
  password = "another-password"
}

resource "gitea_repository" "a" {
  owner     = gitea_organization.a.name
  name      = "shop"
  private   = true
  auto_init = true
}

resource "gitea_team" "a" {
  organization = gitea_organization.a.name
  name         = "dev"
  units_map    = { "repo.code" = "write" }
}

resource "gitea_team_membership" "a" {
  team_id  = gitea_team.a.id
  username = gitea_user.a.username
}

resource "gitea_branch_protection" "a" {
  owner              = gitea_repository.a.owner
  repository         = gitea_repository.a.name
  rule_name          = "main"
  required_approvals = 1
}

resource "gitea_webhook" "a" {
  owner      = gitea_repository.a.owner
  repository = gitea_repository.a.name
  url        = local.url
  secret     = "shared-secret"
  active     = false
}

resource "gitea_deploy_key" "a" {
  owner      = gitea_repository.a.owner
  repository = gitea_repository.a.name
  title      = "CI"
  key        = local.key
}
