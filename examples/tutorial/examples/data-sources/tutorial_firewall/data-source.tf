data "tutorial_firewall" "shared" {
  id = "fw-1"
}
