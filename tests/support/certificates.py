import shutil
import subprocess

from tests.support.optional import require


def write_certificate(folder):
    """A self-signed server.crt for 127.0.0.1, with its server.key, both belonging to the folder's owner."""
    command = [require(shutil.which("openssl"), "OpenSSL"), "req", "-x509", "-nodes", "-subj", "/CN=test"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-keyout", "server.key"]
    certificate = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", "server.crt"]
    subprocess.run(
        [*command, *key, *certificate], cwd=folder, user=folder.owner(), capture_output=True, check=True, umask=0o077
    )
    return folder / "server.crt"
