"""The flow from a pipeline's event to a comment and a gate, for any forge."""
