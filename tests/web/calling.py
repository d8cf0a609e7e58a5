from django.test import Client

from accounts.tokens import issue_token


class Script:
    """A client of the API, whose addresses begin with `base`."""

    def __init__(self, user, base="", *, can_write=True):
        self.secret = issue_token(user, "A script", can_write=can_write)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})
        self.base = f"/api{base}"

    def get(self, address="", **query):
        return self.client.get(self.base + address, query)

    def send(self, method, address="", body=None):
        return getattr(self.client, method)(self.base + address, body or {}, content_type="application/json")

    def items(self, address, key, **query):
        answer = self.get(address, **query)
        assert answer.status_code == 200, answer.content
        return [it[key] for it in answer.json()["items"]]
