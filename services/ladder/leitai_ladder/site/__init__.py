"""Site-wide state: settings, announcements, the admin log and forms' idempotency keys."""
