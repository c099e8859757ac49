"""Sharing memory through Postgres. Only `server`, `remote` and `access` import psycopg."""
