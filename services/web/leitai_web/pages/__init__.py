"""The site's HTML pages and their forms, with a module for each part of the site."""
