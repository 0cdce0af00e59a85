terraform {
  required_providers {
    postgres = { source = "hashicorp/postgres" }
  }
}

output "statement" {
  value = "SET ROLE ${provider::postgres::quote_identifier("Night shift")}"
}
