resource "null_resource" "deploy" {
  triggers = { release = "1.0" }

  provisioner "local-exec" {
    command = "echo deploying"
  }
}
