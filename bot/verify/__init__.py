"""Asks the tests which edits they notice. Only this package runs the code of a change."""
