# The token comes from TUTORIAL_TOKEN.
provider "tutorial" {
  endpoint = "https://api.example.com/v1"
}
