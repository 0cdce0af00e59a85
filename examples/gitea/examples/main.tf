# GITEA_URL and GITEA_TOKEN name the server.
provider "gitea" {}

resource "gitea_organization" "acme" {
  name      = "acme"
  full_name = "Acme Ltd"
}

resource "gitea_repository" "shop" {
  owner               = gitea_organization.acme.name
  name                = "shop"
  private             = true
  auto_init           = true
  has_wiki            = false
  default_merge_style = "squash"
}

resource "gitea_team" "developers" {
  organization              = gitea_organization.acme.name
  name                      = "developers"
  includes_all_repositories = true
  units_map                 = { "repo.code" = "write", "repo.pulls" = "write" }
}

resource "gitea_branch_protection" "main" {
  owner              = gitea_repository.shop.owner
  repository         = gitea_repository.shop.name
  rule_name          = "main"
  required_approvals = 1
}
