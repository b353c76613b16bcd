"""Credentials that a provider marks with a prefix."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from sidecar.masking.hits import Detector, Hit, compiled
from sidecar.masking.shapes import is_placeholder, looks_generated

_ALNUM = "[A-Za-z0-9]"
_URL_SAFE = r"[\w-]"
_HEX = "[0-9a-f]"
_BASE64 = r"[\w+/=-]"
_DOTTED = r"[\w-]+(?:\.[\w-]+)*"

_FRAGMENT = 6
"""This much of a key after its prefix is masked, though it is too little to be a finding."""


class Format(NamedTuple):
    """How one provider's keys look: a fixed prefix, and a pattern for the rest."""

    kind: str
    prefix: str
    body: str
    shortest: int
    """The least that must follow the prefix in a finding."""


FORMATS = (
    Format("anthropic_key", r"sk-ant-", _URL_SAFE, 24),
    Format("openrouter_key", r"sk-or-v1-", _ALNUM, 20),
    Format("openai_key", r"sk-(?:proj|svcacct|admin|None)-", _URL_SAFE, 20),
    # OpenAI's older keys, and those of DeepSeek, Moonshot, LiteLLM, Langfuse and others.
    Format("api_key", r"sk-", _URL_SAFE, 20),
    Format("groq_key", r"gsk_", _ALNUM, 20),
    Format("xai_key", r"xai-", _ALNUM, 20),
    Format("perplexity_key", r"pplx-", _ALNUM, 20),
    Format("cerebras_key", r"csk-", _ALNUM, 20),
    Format("nvidia_key", r"nvapi-", _URL_SAFE, 20),
    Format("together_key", r"tgp_v1_", _URL_SAFE, 20),
    Format("fireworks_key", r"fw_", _ALNUM, 22),
    Format("replicate_token", r"r8_", _ALNUM, 30),
    Format("huggingface_token", r"hf_", _ALNUM, 30),
    Format("langsmith_key", r"lsv2_(?:pt|sk)_", r"\w", 20),
    Format("pinecone_key", r"pcsk_", r"\w", 20),
    Format("tavily_key", r"tvly-", _URL_SAFE, 20),
    Format("aws_access_key", r"A[KS]IA", "[A-Z0-9]", 16),
    Format("aws_bedrock_key", r"ABSK|bedrock-api-key-", _BASE64, 40),
    Format("google_key", r"AIza", _URL_SAFE, 30),
    Format("google_token", r"ya29\.|AQ\.Ab", _DOTTED, 30),
    Format("google_client_secret", r"GOCSPX-", _URL_SAFE, 20),
    Format("alibaba_key", r"LTAI", _ALNUM, 16),
    Format("digitalocean_token", r"do[por]_v1_", _HEX, 32),
    Format("databricks_token", r"dapi", _HEX, 32),
    Format("vault_token", r"hv[sb]\.", _URL_SAFE, 24),
    Format("doppler_token", r"dp\.(?:pt|st|sa|ct)\.", _DOTTED, 40),
    Format("tailscale_key", r"tskey-(?:auth|api|client)-", _URL_SAFE, 30),
    Format("grafana_token", r"glsa_|glc_", _BASE64, 32),
    Format("sentry_token", r"sntry[su]_", _BASE64, 40),
    Format("postman_key", r"PMAK-", _URL_SAFE, 50),
    Format("supabase_key", r"sbp_|sb_secret_", _URL_SAFE, 20),
    Format("github_token", r"gh[pousr]_", r"\w+(?:\.[\w-]{8,})*", 30),
    Format("github_token", r"github_pat_", r"\w", 30),
    Format("gitlab_token", r"gl(?:pat|dt|rt|ptt|cbt|oas)-", _DOTTED, 20),
    Format("atlassian_token", r"AT[AC]TT3|ATBB", _BASE64, 28),
    Format("npm_token", r"npm_", _ALNUM, 30),
    Format("pypi_token", r"pypi-Ag", _URL_SAFE, 40),
    Format("docker_token", r"dckr_[po]at_", _URL_SAFE, 20),
    Format("slack_token", r"xox[abeprs]-|xapp-", _URL_SAFE, 20),
    Format("slack_webhook", r"hooks\.slack\.com/(?:services|workflows|triggers)/", r"[\w/]", 30),
    Format("discord_webhook", r"discord(?:app)?\.com/api/webhooks/", r"[\w/-]", 40),
    Format("sendgrid_key", r"SG\.", _DOTTED, 50),
    Format("twilio_key", r"SK", _HEX, 32),
    Format("stripe_key", r"[sr]k_(?:live|test)_", _ALNUM, 16),
    Format("stripe_webhook_secret", r"whsec_", _BASE64, 24),
    Format("square_token", r"sq0(?:atp|csp)-", _URL_SAFE, 20),
    Format("braintree_token", r"access_token\$production\$", r"[\w$]", 32),
    Format("shopify_token", r"shp(?:at|ca|pa|ss)_", _ALNUM, 32),
    Format("notion_token", r"ntn_", _ALNUM, 36),
    Format("linear_key", r"lin_api_", _ALNUM, 32),
    # "-----BEGIN ... PRIVATE KEY" in base64, as in a kubeconfig.
    Format("private_key", r"LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI)", _BASE64, 60),
    Format("age_key", r"AGE-SECRET-KEY-1", _ALNUM, 40),
)

# These prefixes end words or stand in prose ("risk-free", "ASK"), so their triggers ask for more.
_NARROWER = {"sk-": r"(?:^|[^a-z]|\\[nrt])sk-", "SK": r"SK[0-9a-f]{4}", "dapi": r"dapi[0-9a-f]{4}"}


def _find(key: Format, text: str) -> Iterator[Hit]:
    body = key.body if key.body.endswith("*") else f"{key.body}+"
    for match in compiled(rf"(?<![A-Za-z0-9])(?:{key.prefix})({body})").finditer(text):
        rest = match[1]
        if len(rest) < _FRAGMENT or is_placeholder(rest):
            continue
        whole = len(rest) >= key.shortest
        if key.kind == "aws_access_key":
            # Capitals alone make a well-formed key, but "ASIA" also begins words.
            evident = len(rest) == key.shortest or match[0].startswith("AKIA")
        else:
            distinctive = len(match[0]) - len(rest) > 3
            evident = distinctive and rest.isalnum() and (whole or not rest[1:].islower())
        if evident or looks_generated(rest):
            yield Hit(key.kind, match.start(), match.end(), match[0], whole)


DETECTORS = tuple(Detector((_NARROWER.get(key.prefix, key.prefix),), partial(_find, key)) for key in FORMATS)
