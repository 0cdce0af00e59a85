ephemeral "random_password" "admin" {
  length = 24
}
