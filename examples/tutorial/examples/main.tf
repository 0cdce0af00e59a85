# Set TUTORIAL_ENDPOINT and TUTORIAL_TOKEN first.
resource "tutorial_firewall" "web" {
  name = "web"
  rules = [
    { port = 443 },
    { port = 22, source = "198.51.100.7" },
  ]
}

output "address" {
  value = tutorial_firewall.web.address
}
