variable "password" {
  type      = string
  ephemeral = true
}

resource "gitea_user" "ada" {
  username = "ada"
  email    = "ada@example.com"
  password = var.password
}
