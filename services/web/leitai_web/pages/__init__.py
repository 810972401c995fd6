"""The pages: a module for each part of the site, and what they all go through."""
