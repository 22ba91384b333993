"""A gain curve scaled to a customer database: plans, profit and the mailing list."""
