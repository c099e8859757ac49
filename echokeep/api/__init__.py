"""The requests and replies that cross the socket. Standard library only."""
