"""The provider's side of the API."""
