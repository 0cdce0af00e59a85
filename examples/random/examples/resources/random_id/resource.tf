resource "random_id" "bucket" {
  prefix      = "logs-"
  byte_length = 4
}
