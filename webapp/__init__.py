"""The site: settings, addresses, `gid up`, and an app for each thing the user sees."""
