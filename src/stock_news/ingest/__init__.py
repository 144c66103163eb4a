"""From the user's files to validated tables: `parse_*` modules read, `clean_*` modules judge."""
