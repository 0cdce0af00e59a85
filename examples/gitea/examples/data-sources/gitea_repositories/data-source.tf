data "gitea_repositories" "acme" {
  owner = "acme"
}

output "names" {
  value = data.gitea_repositories.acme.repositories[*].name
}
