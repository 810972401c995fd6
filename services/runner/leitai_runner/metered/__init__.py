"""Runs bots as WebAssembly under the metered clock, which counts instructions and not seconds.

`machine` is the computer that a bot sees. It runs in a worker process, which `host` starts.
`python` makes the interpreter on which Python bots run there.
"""
