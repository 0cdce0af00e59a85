resource "tutorial_firewall" "web" {
  name = "web"
  rules = [
    { port = 443 },
    { port = 22, source = "198.51.100.7" },
  ]
}
