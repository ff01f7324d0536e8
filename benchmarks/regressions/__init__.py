"""Faultcast against regressions that tests confirm (Regs4J and RegMiner4APR)."""
