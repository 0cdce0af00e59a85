resource "random_password" "admin" {
  length      = 24
  min_special = 2
}
