provider "files" {
  root = "out"
}
