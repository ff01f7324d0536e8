"""How well the risk of a change picks out the changes that are known to have caused a defect."""
