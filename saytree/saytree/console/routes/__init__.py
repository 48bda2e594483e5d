"""The console's HTTP and WebSocket interface."""
