data "gitea_repository" "shop" {
  owner = "acme"
  name  = "shop"
}
