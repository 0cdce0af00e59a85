variable "password" {
  type      = string
  ephemeral = true
}

resource "postgres_role" "shop" {
  name      = "shop"
  login     = true
  member_of = ["pg_read_all_data"]

  # Raise the version to send a new password.
  password_wo         = var.password
  password_wo_version = 1
}
