"""Runs untrusted builds and bots in Kubernetes pods, one pod for each.

The runner creates a `pod` and connects to its two containers in turn. `init_container` receives the
files. `bot_container` has them read-only, and acts as a sandbox's init and supervisor in one
process. `wire` describes the protocol.
"""
