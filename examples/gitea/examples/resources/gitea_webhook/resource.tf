variable "webhook_secret" {
  type      = string
  sensitive = true
}

resource "gitea_webhook" "ci" {
  owner      = gitea_repository.shop.owner
  repository = gitea_repository.shop.name
  url        = "https://ci.example.com/hook"
  secret     = var.webhook_secret
  events     = ["push", "pull_request"]
}
