"""Makes the CPython on which metered Python bots run, byte for byte the same from the same sources.

componentize-py carries CPython for WebAssembly, but starts it with real clocks and entropy, so no
two of its builds order a set alike. `sources` takes its libraries, `linking` links them, and
`interpreter` starts them on the metered machine and keeps a snapshot of the memory.
"""
