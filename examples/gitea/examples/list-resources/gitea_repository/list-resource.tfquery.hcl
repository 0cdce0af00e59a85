list "gitea_repository" "acme" {
  provider = gitea

  config {
    owner = "acme"
  }
}
