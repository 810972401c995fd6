"""Plays a model entry: `model.onnx` and `manifest.json`, which are data and not code.

Services import only `folder`, `faults`, `upload` and `weight_classes`. The other modules need the
extra `onnx` and parse the untrusted entry, so a runner leaves them to the bot's own process.
"""
