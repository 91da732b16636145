"""Schemes in event rows. Each typology is one module, which finds its matches and their evidence."""
