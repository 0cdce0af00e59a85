# PGHOST, PGPORT, PGUSER and PGPASSWORD name the server.
provider "postgres" {}

resource "postgres_role" "shop" {
  name = "shop"
}

resource "postgres_database" "shop" {
  name  = "shop"
  owner = postgres_role.shop.name
}

resource "postgres_schema" "orders" {
  database = postgres_database.shop.name
  name     = "orders"
  grants   = [{ role = postgres_role.shop.name, privileges = ["usage", "create"] }]
}
