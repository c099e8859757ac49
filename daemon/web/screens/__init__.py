"""Each module here names its routes in `ROUTES`."""
