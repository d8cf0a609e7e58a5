"""What a user is told when work stops on a fault that is not theirs."""

from extraction.messages import say

OWN_FAULT = say("Gid met a fault of its own. Try again; the details are in the server's log.")
