"""Plays a model entry: `model.onnx` and `manifest.json`, which are data and not code.

The runner imports only `folder` and `faults`. The other modules parse the untrusted entry, so they
run in the bot's own process.
"""
