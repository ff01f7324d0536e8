"""Trusts the certificate authority of a self-managed server, as its runner does."""

from collections.abc import Mapping
from pathlib import Path

from requests.utils import DEFAULT_CA_BUNDLE_PATH


def certificate_variables(
    authority: Path | None, environ: Mapping[str, str], scratch: Path
) -> dict[str, str]:
    """For git and `requests`. The usual authorities stay, for artifact storage and Jira."""
    if authority is None or not authority.is_file():
        return {}
    variables = {}
    for name in ("GIT_SSL_CAINFO", "REQUESTS_CA_BUNDLE"):
        usual = Path(environ.get(name) or DEFAULT_CA_BUNDLE_PATH)
        bundle = scratch / f"{name}.pem"
        bundle.write_bytes(usual.read_bytes() + b"\n" + authority.read_bytes())
        variables[name] = str(bundle)
    return variables
