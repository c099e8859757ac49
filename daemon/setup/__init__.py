"""The guided first run: telling agents' harnesses about echokeep, and taking that back."""
