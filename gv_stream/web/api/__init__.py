"""The routes for providers and the operator."""
