resource "random_shuffle" "zones" {
  input        = ["north", "east", "south", "west"]
  result_count = 2
}
