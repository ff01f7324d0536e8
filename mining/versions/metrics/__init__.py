"""The CK, network and process metrics of each file in a version."""
