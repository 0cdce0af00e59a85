list "tutorial_firewall" "web" {
  provider = tutorial

  config {
    prefix = "web-"
  }
}
