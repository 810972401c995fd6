"""gRPC clients and servers, with the probes, logs and load limits of a running service."""
