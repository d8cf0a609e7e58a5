"""Telling people: an inbox, the channels that carry it further, and rules on values."""
