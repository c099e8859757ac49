"""Use cases that span the layers, for operations and jobs to call."""
