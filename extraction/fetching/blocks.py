"""Challenge and sign-in pages, which come with status 200 as often as not and must never become data."""

import re
from itertools import islice

from extraction.fetching.errors import FetchError, challenge_shown, sign_in_needed
from extraction.fetching.response import Response
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.pages.tree import Element

# An article may be about captchas, and any page may have a sign-in box. The real ones hold little else.
FEW_LINKS = 10
SHORT_TEXT = 1000
SHORT_SIGN_IN_TEXT = 200
CHALLENGE_BYTES = 20_000

CHALLENGE = re.compile(
    r"just a moment|attention required|checking (?:your browser|if the site)"
    r"|verify(?:ing)? (?:that )?you are (?:a )?human"
    r"|are you a (?:robot|human)|not a robot|unusual traffic|access denied|ddos-guard|pardon our interruption"
    r"|(?:complete|solve|enter) the captcha|(?:вы|я) не робот|а не робот|проверка (?:вашего )?браузера"
    r"|проверяем (?:ваш )?браузер|доступ (?:временно )?(?:ограничен|запрещ[её]н|заблокирован)|введите (?:капчу|символы)"
    r"|подтвердите, что вы человек|^captcha\b",
    re.IGNORECASE,
)
SIGN_IN = re.compile(
    r"\b(?:sign[ -]?in|log[ -]?in|вход|войти|войдите|авторизация|авторизуйтесь|пароль|password)\b", re.IGNORECASE
)
SIGN_IN_ADDRESS = re.compile(r"[/.](?:log-?in|sign[-_]?in|auth|passport|sso)\b", re.IGNORECASE)


def is_challenge(response: Response) -> bool:
    """For an answer whose status already says that it is not the page."""
    return CHALLENGE.search(response.body[:CHALLENGE_BYTES].decode(errors="replace")) is not None


def refusal(page: Page, *, redirected: bool) -> FetchError | None:
    body = page.root.find("body")
    if body is None:
        return None
    bare = next(islice(body.iter("a"), FEW_LINKS, None), None) is None
    if bare or CHALLENGE.search(page.title):
        text = visible_text(body)
        if len(text) < SHORT_TEXT and (CHALLENGE.search(page.title) or CHALLENGE.search(text)):
            return challenge_shown()
    if any(field.get("type", "").lower() == "password" for field in body.iter("input")):
        sent_there = redirected and SIGN_IN_ADDRESS.search(page.url)
        return sign_in_needed() if sent_there or _is_about_signing_in(page, body) else None
    return None


def _is_about_signing_in(page: Page, body: Element) -> bool:
    headings = [visible_text(heading) for heading in body.iter("h1")]
    if SIGN_IN.match(page.title) or (headings and all(map(SIGN_IN.match, headings))):
        return True
    text = visible_text(body)
    return len(text) < SHORT_SIGN_IN_TEXT and SIGN_IN.search(text) is not None
