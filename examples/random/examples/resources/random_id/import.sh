# The ID is the bytes in URL-safe base64, after the prefix and a comma if there is one.
terraform import random_id.bucket logs-,AAECAw
