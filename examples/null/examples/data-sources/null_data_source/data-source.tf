data "null_data_source" "values" {
  inputs = { region = "north" }
}
