# The ID is the UUID.
terraform import random_uuid7.tenant 0198a2c4-7b10-7c72-9e41-0b7d2a6c9f13
