"""The services that host pull requests and run our job."""
