resource "gitea_organization" "acme" {
  name      = "acme"
  full_name = "Acme Ltd"
}
