"""File events and rescans become observations."""
