"""A throwaway certificate authority, and what it signs, made with `openssl`."""

import subprocess

KEY_PASSWORD = "key-s3cret"


def make_certificates(folder):
    """The broker's certificate names 127.0.0.1 and not localhost. `other-ca` has signed nothing."""

    def request(name, *arguments):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-keyout", f"{name}.key"]
        command = ["openssl", "req", "-x509", *key, "-out", f"{name}.crt", "-subj", f"/CN={name}", *arguments]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    signed = ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    for authority in ("ca", "other-ca"):
        request(authority, "-nodes", "-addext", "keyUsage=keyCertSign")
    request("broker", "-nodes", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    request("client", "-passout", f"pass:{KEY_PASSWORD}", *signed)
    (folder / "broker.pem").write_text(
        (folder / "broker.key").read_text() + (folder / "broker.crt").read_text()
    )
