"""Announcements, the admins' log and the forms that have been sent: SiteService."""
