resource "gitea_branch_protection" "main" {
  owner              = gitea_repository.shop.owner
  repository         = gitea_repository.shop.name
  rule_name          = "main"
  required_approvals = 1
}
