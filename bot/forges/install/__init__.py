"""Installs Faultcast on a bare machine, so it needs only bash and the standard library."""
