"""Uses the certificates of a self-managed server, as its runner does."""

from collections.abc import Mapping
from pathlib import Path

from requests.utils import DEFAULT_CA_BUNDLE_PATH

from faultcast.bot.forges.gitlab.environment import Pipeline


def certificate_variables(
    pipeline: Pipeline, environ: Mapping[str, str], scratch: Path
) -> dict[str, str]:
    """Variables for git and `requests`. The usual authorities stay trusted, for other servers."""
    variables = {}
    if pipeline.server_tls_cert_file and pipeline.server_tls_key_file:
        variables["GIT_SSL_CERT"] = str(pipeline.server_tls_cert_file)
        variables["GIT_SSL_KEY"] = str(pipeline.server_tls_key_file)
    authority = pipeline.server_tls_ca_file
    if authority and authority.is_file():
        for name in ("GIT_SSL_CAINFO", "REQUESTS_CA_BUNDLE"):
            usual = Path(environ.get(name) or DEFAULT_CA_BUNDLE_PATH)
            bundle = scratch / f"{name}.pem"
            bundle.write_bytes(usual.read_bytes() + b"\n" + authority.read_bytes())
            variables[name] = str(bundle)
    return variables
