list "postgres_role" "logins" {
  provider = postgres

  config {
    login = true
  }
}
