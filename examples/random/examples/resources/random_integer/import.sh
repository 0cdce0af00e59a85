# The ID is RESULT,MIN,MAX or RESULT,MIN,MAX,SEED.
terraform import random_integer.port 24680,20000,29999
