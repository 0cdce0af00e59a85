# terraform apply -invoke=action.postgres_vacuum.shop
action "postgres_vacuum" "shop" {
  config {
    database = "shop"
  }
}
