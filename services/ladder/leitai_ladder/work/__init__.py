"""The job queue: fills it, leases jobs to runners, and stores their results (WorkService)."""
