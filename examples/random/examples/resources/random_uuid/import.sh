# The ID is the UUID.
terraform import random_uuid.tenant 5f0c6d1e-8a3b-4c72-9e41-0b7d2a6c9f13
