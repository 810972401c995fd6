"""Does a ladder's work: builds, admissions and matches."""
