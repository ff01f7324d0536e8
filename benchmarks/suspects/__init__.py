"""How well `suspects` finds the known cause of a regression."""
