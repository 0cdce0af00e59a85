# The ID is the password.
terraform import random_password.admin "$PASSWORD"
