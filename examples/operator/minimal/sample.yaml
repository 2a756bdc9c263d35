apiVersion: steady.example.com/v1
kind: Site
metadata:
  name: web
spec:
  image: nginx:1.29
  greeting: Hello
