"""What an entry is, and the pure rules about it: propose, redaction, identity and ageing."""
