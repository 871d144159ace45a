"""What surrounds every page: the server, sign-in and the sidebar."""
