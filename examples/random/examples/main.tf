resource "random_pet" "server" {
  prefix = "web"
}

resource "random_password" "admin" {
  length = 24
}

output "server" {
  value = random_pet.server.id
}
