"""The ladder service: stores accounts, seasons and entries, schedules matches and rates them.

`service` starts it, and `handlers` maps each RPC to its function. RPCs are grouped by gRPC service
in `accounts`, `entries`, `seasons`, `site` and `work`.
"""
