"""Runs a game's WebAssembly engine, with a fresh instance and resource limits for every call.

Only `living`, which bots simulate with, and `shared_instance`, for training, keep an instance.
"""
