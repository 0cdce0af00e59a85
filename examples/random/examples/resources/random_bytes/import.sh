# The ID is the bytes, in padded base64.
terraform import random_bytes.key AAECAw==
