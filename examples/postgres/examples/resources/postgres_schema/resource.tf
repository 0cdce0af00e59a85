resource "postgres_schema" "orders" {
  database = "shop"
  name     = "orders"

  grants = [
    { role = "shop", privileges = ["usage", "create"] },
    { role = "reports", privileges = ["usage"] },
  ]
}
