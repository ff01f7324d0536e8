"""Whether silence can be trusted: what real fixes, mutants and codemods get."""
