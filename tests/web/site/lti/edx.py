"""An LMS on loopback. Open edX's code makes the launches, and checks our signatures and tokens."""

import logging
import os
import sys
import threading
from functools import cache
from html import escape
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType, SimpleNamespace
from unittest.mock import patch

import pytest
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, request
from werkzeug.serving import make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
_hints = {}


@cache
def _consumer_class():
    """Its `lti_1p3` package alone, with stand-ins for the cache and settings of Django."""
    spec = find_spec("lti_consumer")
    if spec is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("lti-consumer-xblock is missing.")
    package = ModuleType("lti_consumer")
    package.__path__ = list(spec.submodule_search_locations)

    def keep(data):
        _hints[key := str(len(_hints))] = data
        return key

    stand_ins = {
        "lti_consumer": package,
        "lti_consumer.utils": SimpleNamespace(
            cache_lti_1p3_launch_data=keep, get_data_from_cache=_hints.get, check_token_claim=None
        ),
        "django.conf": SimpleNamespace(settings=SimpleNamespace(PLATFORM_NAME="Test")),
        "edx_django_utils.monitoring": SimpleNamespace(function_trace=lambda _: lambda f: f),
    }
    import_module("jwt")
    with patch.dict(sys.modules, stand_ins):
        return import_module("lti_consumer.lti_1p3.consumer").LtiAdvantageConsumer


class Edx:
    def __init__(self):
        _consumer_class()
        self.scores, self.members, self.down, self.page = [], [], False, ""
        app = Flask(__name__)
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        app.add_url_rule("/", "page", lambda: self.page)
        app.add_url_rule("/keys", "keys", lambda: self.consumer().get_public_keyset())
        app.add_url_rule("/auth", "auth", self._auth)
        app.add_url_rule("/token", "token", self._token, methods=["POST"])
        app.add_url_rule("/<client>/item/scores", "score", self._score, methods=["POST"])
        app.add_url_rule("/members", "members", lambda: {"members": self.members})
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://localhost:{self._server.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def settings(self, client="one"):
        return (
            f'\n[[site.lms]]\nurl = "{self.url}"\nclient_id = "{client}"\ndeployment_id = "1"\n'
            f'courses = ["c"]\nlogin_url = "{self.url}/auth"\ntoken_url = "{self.url}/token"\n'
            f'keys_url = "{self.url}/keys"\n'
        )

    def consumer(self, client="one", signer="lms"):
        back = f"{self.tool}/lti/launch"
        places = self.url, f"{self.tool}/lti/login", back
        made = _consumer_class()(*places, client, "1", None, "k", [back], self.tool_key)
        made.key_handler = _signer(signer)
        return made

    def link(self, subject, number="", role="student", client="one", pick=False, **options):
        """The address that a click on the link opens."""
        made = self.consumer(client, options.get("signer", "lms"))
        made.set_user_data(subject, role, options.get("name"), options.get("email"))
        made.set_resource_link_claim("link")
        made.set_context_claim(options.get("course", "c"))
        made.set_custom_parameters({"quiz": "q"})
        made.enable_ags(f"{self.url}/items", f"{self.url}/{client}/item")
        made.enable_nrps(f"{self.url}/members")
        made.enable_deep_linking(made.launch_url, f"{self.url}/picked")
        made.set_extra_claim({CLAIM + "lis": {"person_sourcedid": number}})
        made.set_extra_claim(options.get("claims", {}))
        kind = "LtiDeepLinkingRequest" if pick else "LtiResourceLinkRequest"
        data = SimpleNamespace(user_id=subject, external_user_id="", message_type=kind, by=made)
        return made.prepare_preflight_url(data)

    def answer(self, query):
        return _hints[query["lti_message_hint"]].by.generate_launch_request(query)

    def _auth(self):
        fields = self.answer(request.args).items()
        boxes = "".join(f'<input type=hidden name={n} value="{escape(v)}">' for n, v in fields)
        form = f'<form method=post action="{self.tool}/lti/launch">{boxes}</form>'
        return f"{form}<script>document.forms[0].submit()</script>"

    def _token(self):
        client = self.consumer().tool_jwt.validate_and_decode(request.form["client_assertion"])
        return self.consumer(client["sub"]).access_token(request.form)

    def _score(self, client):
        if self.down:
            return "", 503
        token, made = request.authorization.token, self.consumer(client)
        scope = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
        own = made.key_handler.validate_and_decode(token)["sub"] == client
        if not (own and made.check_token(token, [scope])):
            return "", 401
        self.scores.append(request.get_json(force=True))
        return {}


@cache
def _signer(owner):
    """Loading a key is slow, so each is loaded once."""
    made = rsa.generate_private_key(65537, 2048)
    text = made.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    return _consumer_class()("", "", "", "", "", text, "k", []).key_handler
