import re
import signal
import socket
import ssl

import httpx
import pytest
import trustme

ABSENT = ("--ladder", "unix:absent.sock", "--registry", "unix:absent.sock")


@pytest.mark.slow
def test_it_serves_with_tls_counts_and_stops(leitai):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    pem = leitai.folder / "site.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    leitai.variables |= {"LEITAI_TLS_KEY": str(pem), "LEITAI_ADDRESS_REQUESTS": "1"}
    # The client's idle connection never answers TLS's goodbye, so it lasts the whole drain.
    web = leitai.serve("web", *ABSENT, "--tls-cert", pem, "--drain-seconds", 1)
    with httpx.Client(verify=context, trust_env=False) as client:
        assert web.addresses["site"].startswith("https://127.0.0.1:")
        down, limited = (client.get(f"{web.addresses['site']}/welcome/secret") for _ in range(2))
        assert (down.status_code, limited.status_code) == (503, 429)
        assert "Secure" in down.headers["set-cookie"]
        metrics = client.get(web.addresses["metrics"]).text
        assert 'leitai_web_requests_total{route="GET /welcome/{code}",status="503"} 1' in metrics
        web.send_signal(signal.SIGTERM)
        assert web.wait() == 0
    log = (leitai.folder / "web.log").read_text()
    assert "absent.sock cannot be reached" in log
    assert not re.search("secret|Traceback", log)


@pytest.mark.slow
def test_bad_settings_are_refused_with_a_remedy(leitai):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for code, flags in {
            "CANNOT_LISTEN": ("--port", taken.getsockname()[1]),
            "BAD_PUBLIC_URL": ("--public-url", "https://example.org/ladder"),
            "BAD_PROXY": ("--proxy", "*"),
            "BAD_CERTIFICATE": ("--tls-key", leitai.write("key.pem", "")),
        }.items():
            assert code in leitai("serve", "web", *ABSENT, "--port", 0, *flags, code=2).stderr
