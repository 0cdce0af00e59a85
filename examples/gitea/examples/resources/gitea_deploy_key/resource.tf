resource "gitea_deploy_key" "ci" {
  owner      = gitea_repository.shop.owner
  repository = gitea_repository.shop.name
  title      = "CI"
  key        = file("ci.pub")
}
