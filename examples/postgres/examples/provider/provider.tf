# The password comes from PGPASSWORD.
provider "postgres" {
  host     = "localhost"
  username = "postgres"
}
