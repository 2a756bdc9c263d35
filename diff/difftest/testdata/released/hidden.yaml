user: bob
