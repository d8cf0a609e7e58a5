"""Addresses that must not be opened on a person's behalf. In doubt one is left out: there are plenty of others."""

import re
from urllib.parse import unquote, urlsplit

LONGEST_ADDRESS = 2000
# The first label of a host.
PRIVATE_HOSTS = frozenset(
    """
    mail webmail email e outlook inbox account accounts myaccount my me id login auth sso oauth passport signin secure
    lk cabinet online ib ibank pay payment checkout billing admin console dashboard app web chat messenger calendar
    drive disk meet click clicks track link links unsubscribe intranet
    """.split()  # noqa: SIM905
)
# A whole step of a path.
PRIVATE_PLACES = frozenset(
    """
    account accounts myaccount my me profile settings preferences admin administrator dashboard cabinet lk personal
    private inbox mail messages im chat cart basket checkout order orders payment pay billing invoice invoices auth
    oauth oauth2 sso saml callback session sessions token password register signup invite invitation share edit
    search api redirect away click track exit кабинет корзина выход вход
    """.split()  # noqa: SIM905
)
# A word of a short step, or of a parameter: /confirm-email, ?do=delete. A long step is an article's title.
ACTIONS = frozenset(
    """
    delete del remove destroy cancel confirm confirmation verify verification activate activation deactivate reset
    restore recover approve accept decline reject revoke subscribe unsub vote follow unfollow add buy disable enable
    login signin logon password удалить отменить подтвердить
    """.split()  # noqa: SIM905
)
LONGEST_ACTION = 3
ALWAYS_ACTS = re.compile(
    r"(?<![a-z])((log|sign)[-_ ]?(out|off)(?![a-z])|opt[-_]?out)|logout|signout|unsubscri|otpis|отпис|wp-admin"
)
SECRET_PARAMETER = re.compile(
    r".*(token|session|sess_?id|secret|passw|signature|csrf|xsrf|nonce|auth(?!or)|e-?mail|phone|api_?key|ticket).*"
    r"|sid|key|code|state|sig|hash|otp|pass|pwd|jwt|u|uid|user(_?(id|name))?|q|query|text|search(_query)?"
)
EMAIL = re.compile(r"\w@[\w-]+\.\w")
LONG_RUN = re.compile(r"[A-Za-z0-9_+=-]{16,}")
# Words and numbers seldom change between letters and digits, or to a capital; random strings do it all the time.
CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
CHANGES_IN_A_TOKEN = 5
WORD = re.compile(r"[^\W\d_]+")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
FILE_ENDING = re.compile(r"\.(php|aspx?|jsp|s?html?|cgi|do|action)$")


def is_personal(url: str) -> bool:
    """Whether the address may carry a secret, show one person's own data, or do something when it is opened."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return True
    if len(url) > LONGEST_ADDRESS or not url.isprintable() or "@" in parts.netloc:
        return True
    labels = (parts.hostname or "").split(".")
    rest = unquote(unquote(f"{parts.path}?{parts.query}#{parts.fragment}"))
    path, _, after = rest.partition("?")
    parameters = [pair.partition("=") for pair in re.split("[&;?#]", after) + path.split(";")[1:] if pair]
    steps = re.split("[/;]", path) + (parts.fragment.split("/") if "/" in parts.fragment else [])
    return (
        (len(labels) > 2 and labels[0] in PRIVATE_HOSTS)
        or bool(ALWAYS_ACTS.search(rest.lower()) or EMAIL.search(rest))
        or any(len(CHANGE_OF_KIND.findall(run)) >= CHANGES_IN_A_TOKEN for run in LONG_RUN.findall(rest))
        or any(FILE_ENDING.sub("", step.lower()) in PRIVATE_PLACES or _acts(step) for step in steps)
        or any(SECRET_PARAMETER.fullmatch(name.lower()) or _acts(name) or _acts(value) for name, _, value in parameters)
    )


def _acts(step: str) -> bool:
    words = WORD.findall(FILE_ENDING.sub("", CAMEL_HUMP.sub(" ", step).lower()))
    return len(words) <= LONGEST_ACTION and not ACTIONS.isdisjoint([*words, "".join(words)])
