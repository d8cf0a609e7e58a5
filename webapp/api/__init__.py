"""The REST API. It calls the functions and forms that the screens call."""
