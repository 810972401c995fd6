"""Plumbing that several services share: gRPC in `rpc`, and databases and files in `storage`."""
