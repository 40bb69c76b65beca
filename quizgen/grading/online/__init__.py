"""The rules of the site: who may sit what and when, tries, practice, and handing in."""
