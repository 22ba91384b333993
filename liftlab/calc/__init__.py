"""All calculations. This package does no plotting."""
