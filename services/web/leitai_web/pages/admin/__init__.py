"""The pages under /admin, which only admins can open."""
