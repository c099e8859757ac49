"""Sharing memory through Postgres. psycopg is optional, so `server` and what imports it are loaded only when used."""
