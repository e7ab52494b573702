"""Cuts inputs of any size into shards that workers read apart, and maps a job over them."""
