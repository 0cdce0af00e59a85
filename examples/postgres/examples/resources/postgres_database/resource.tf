resource "postgres_database" "shop" {
  name  = "shop"
  owner = "shop"
}
