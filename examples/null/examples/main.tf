variable "release" {
  description = "Set another to see the resource replaced."
  default     = "1.0"
}

resource "null_resource" "deploy" {
  triggers = { release = var.release }
}

output "id" {
  value = null_resource.deploy.id
}
