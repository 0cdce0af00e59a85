# The ID is the string.
terraform import random_string.suffix x7Kq2mPa
