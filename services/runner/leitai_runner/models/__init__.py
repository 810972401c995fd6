"""Plays a model entry: `model.onnx` and `manifest.json`, which are data and not code.

A runner imports only `folder` and `faults`. The rest reads the entry, so it runs as the bot does.
"""
