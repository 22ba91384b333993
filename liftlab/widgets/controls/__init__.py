"""Input controls. Each stores what the user entered in a `FormState`, and displays it."""
