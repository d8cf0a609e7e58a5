#!/usr/bin/env python
"""Django's management commands, for a checkout. An installed package has them as `gid manage`."""

from webapp.commands.manage import manage

if __name__ == "__main__":
    manage()
