"""LDFR held against its paper, and the speed of its batched training."""
