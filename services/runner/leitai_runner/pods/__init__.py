"""Runs strangers' code in Kubernetes pods.

The runner makes a `pod` and dials each of its two containers in turn. The first is `receiving`: it
takes the files. The second is `running`: it has them read-only, and is a sandbox's init and warden
in one process.
"""
