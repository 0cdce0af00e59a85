resource "gitea_repository" "shop" {
  owner               = gitea_organization.acme.name
  name                = "shop"
  private             = true
  auto_init           = true
  has_wiki            = false
  default_merge_style = "squash"
}
