Name: a
