resource "random_pet" "server" {
  prefix = "web"

  # A new image gives a new name.
  keepers = { image = "debian-13" }
}
