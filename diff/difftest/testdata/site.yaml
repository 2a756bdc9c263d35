# The order of the hosts means nothing.
name: shop
hosts:
  - a.example.com
  - b.example.com
